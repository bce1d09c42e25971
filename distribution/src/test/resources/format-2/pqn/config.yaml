env:
  id: cartpole
  version: v1
algorithm:
  id: pqn
  gamma: 0.99
  lambda: 0.8
  epsilon: 1.0 to 0.05 over 10000 steps
  exploration_hold_steps: 100
  rollout_steps: 31
  epochs: 4
  batch_size: 64
  dueling: true
  offset_rate: 0.2
  scale_rewards: true
  network:
    hidden:
    - 8
    activation: relu
    filters:
    - 32
    - 64
    - 64
    kernels:
    - 8
    - 4
    - 3
    strides:
    - 4
    - 2
    - 1
    initialization: uniform
    standardize: true
    tails: log
    layer_norm: true
    recurrent: none
    recurrent_width: 64
    sequence_steps: 64
  optimizer:
    method: adam
    learning_rate: 0.001
    max_gradient_norm: 10.0
    momentum: 0.9
    decay: 0.999
    epsilon: 1.0E-8
    epsilon_inside_root: false
preprocessors: []
network: null
memory:
  id: uniform
  capacity_steps: 100000
backend:
  id: cpu
seed: 0
steps: 2000
budget_steps: 1000000
stop_at_pass_mark: true
pass_mark: null
step_limit: null
copies: 8
stagger: true
threads: 1
prefill: null
eval:
  every_steps: 0
  episodes: null
  final_episodes: 5
  epsilon: 0.0
  sample: null
  step_limit: null
  copies: null
  baselines: null
checkpoint:
  every_seconds: null
  keep: 1
