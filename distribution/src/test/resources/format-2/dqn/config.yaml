env:
  id: cartpole
  version: v1
algorithm:
  id: dqn
  gamma: 0.99
  epsilon: 1.0 to 0.05 over 10000 steps
  exploration_hold_steps: 1
  replay: true
  return_steps: 3
  batch_size: 64
  warmup_steps: 50
  train_every_steps: 4
  updates_per_round: 1
  target_every_steps: 500
  target_mix: 1.0
  double_q: true
  dueling: true
  offset_rate: 0.2
  loss: squared
  scale_rewards: true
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
    initialization: uniform
    standardize: true
    tails: log
  optimizer:
    method: adam
    learning_rate: 0.001
    max_gradient_norm: 10.0
    momentum: 0.9
    decay: 0.999
    epsilon: 1.0E-8
    epsilon_inside_root: false
preprocessors:
- id: normalize
  limit: 10.0
  freeze_after_steps: null
- id: history
  length: 2
network: null
memory:
  id: prioritized
  capacity_steps: 100
  priority_exponent: 0.6
  importance_exponent: 0.4 to 1.0 over 1000000 steps
  min_priority: 1.0E-6
backend:
  id: cpu
seed: 0
steps: 250
budget_steps: 300000
stop_at_pass_mark: true
pass_mark: null
step_limit: null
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
