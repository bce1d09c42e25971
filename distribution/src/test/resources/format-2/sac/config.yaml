env:
  id: pendulum
algorithm:
  id: sac
  gamma: 0.99
  return_steps: 1
  batch_size: 128
  warmup_steps: 70
  train_every_steps: 1
  updates_per_round: 1
  policy_every_updates: 1
  target_mix: 0.03
  temperature: 0.1
  temperature_rate: 0.001
  target_entropy: -1.0
  policy_value: min
  critic_layer_norm: false
  critic_dropout: 0.0
  offset_rate: 0.01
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
    layer_norm: false
    recurrent: none
    recurrent_width: 64
    sequence_steps: 64
  optimizer:
    method: adam
    learning_rate: 0.001 to 1.0E-4 over 30000 steps
    max_gradient_norm: 0.0
    momentum: 0.9
    decay: 0.999
    epsilon: 1.0E-8
    epsilon_inside_root: false
preprocessors: []
network: null
memory:
  id: uniform
  capacity_steps: 300
backend:
  id: cpu
seed: 0
steps: 700
budget_steps: 1000000
stop_at_pass_mark: true
pass_mark: null
step_limit: null
copies: 1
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
