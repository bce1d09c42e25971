env:
  id: cartpole
  version: v1
algorithm:
  id: reinforce
  gamma: 0.99
  episodes_per_update: 4
  max_episode_steps: 10000
  baseline: true
  entropy_weight: 0.0
  value_weight: 0.5
  bounds_weight: 0.01
  offset_rate: 1.0
  normalize_advantages: true
  scale_rewards: true
  shared_trunk: false
  initial_deviation: 0.5
  network:
    hidden:
    - 4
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
    initialization: orthogonal
    standardize: true
    tails: log
  optimizer:
    method: adam
    learning_rate: 0.003
    max_gradient_norm: 0.5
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
steps: 250
budget_steps: 1000000
stop_at_pass_mark: true
pass_mark: null
step_limit: null
copies: 1
threads: 1
prefill: null
eval:
  every_steps: 100
  episodes: 1
  final_episodes: 2
  epsilon: 0.0
  sample: null
  step_limit: null
  copies: 10
checkpoint:
  every_seconds: null
  keep: 2
