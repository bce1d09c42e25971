algorithm:
  id: ppo
  gamma: 0.99
  gae_lambda: 0.6
  rollout_steps: 16
  epochs: 6
  batch_size: 128
  max_growth: 8
  clip_range: 0.2
  target_kl: 0.02 to 0.005 over 1000000 steps
  standardize_values: true
  entropy_weight: 0.03
  value_weight: 0.5
  bounds_weight: 0.01
  offset_rate: 1.0
  normalize_advantages: true
  scale_rewards: true
  shared_trunk: false
  initial_deviation: 0.5
  critic_warmup_steps: 0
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
    layer_norm: false
    recurrent: none
    recurrent_width: 64
    sequence_steps: 64
    pixels: unit
  optimizer:
    method: adam
    learning_rate: 5.0E-4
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
steps: null
budget_steps: 1000000
stop_at_pass_mark: true
pass_mark: null
step_limit: null
copies: 1
stagger: true
threads: 1
prefill: null
isolation:
  enabled: false
  copies_per_worker: 1
  hang_seconds: 300.0
eval:
  every_steps: null
  episodes: null
  final_episodes: null
  epsilon: 0.0
  sample: null
  step_limit: null
  copies: null
  baselines: null
  against: null
checkpoint:
  every_seconds: null
  keep: 2
