env:
  id: paddle
  sticky_probability: 0.0
  life_loss_terminal: true
algorithm:
  id: dqn
  gamma: 0.9
  epsilon: 1.0 to 0.05 over 10000 steps
  exploration_hold_steps: 100
  replay: true
  return_steps: 3
  batch_size: 32
  warmup_steps: 50
  train_every_steps: 8
  updates_per_round: 1
  target_every_steps: 500
  target_mix: 1.0
  double_q: false
  dueling: true
  offset_rate: 0.2
  loss: squared
  scale_rewards: false
  network:
    hidden:
    - 4
    activation: relu
    filters:
    - 2
    kernels:
    - 12
    strides:
    - 12
    initialization: orthogonal
    standardize: true
    tails: log
  optimizer:
    method: adam
    learning_rate: 5.0E-4 to 1.0E-4 over 50000 steps
    max_gradient_norm: 10.0
    momentum: 0.9
    decay: 0.999
    epsilon: 1.0E-8
    epsilon_inside_root: false
preprocessors:
- id: grey
- id: resize
  height: 48
  width: 48
- id: history
  length: 2
- id: clip-reward
  limit: 1.0
network: null
memory:
  id: uniform
  capacity_steps: 20
backend:
  id: cpu
seed: 0
steps: 120
budget_steps: 300000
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
  sample: false
  step_limit: null
  copies: 10
checkpoint:
  every_seconds: null
  keep: 2
