env:
  id: pendulum
algorithm:
  id: ppo
  gamma: 0.95
  gae_lambda: 0.95
  rollout_steps: 32
  epochs: 10
  batch_size: 128
  clip_range: 0.2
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
    learning_rate: 0.001 to 5.0E-5 over 100000 steps
    max_gradient_norm: 0.5
    momentum: 0.9
    decay: 0.999
    epsilon: 1.0E-5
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
budget_steps: 100000
stop_at_pass_mark: true
pass_mark: null
step_limit: 50
copies: 2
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
