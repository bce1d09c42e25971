env:
  id: heating
  season: winter
  volatility: 0.3
algorithm:
  id: bc
  batch_size: 16
  patience: 4
  gamma: 0.99
  squash: false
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
steps: 30
budget_steps: 100000
stop_at_pass_mark: true
pass_mark: null
step_limit: null
copies: 1
stagger: true
threads: 1
prefill: null
data:
  file: null
  rule: rule
  rule_steps: 400
  observation: []
  action: []
  reward: null
  episode: null
  terminated: null
  truncated: null
  elapsed: null
  next_observation: []
  action_mask: []
  action_labels: []
  continuous: null
  decimal: null
  held_out: 0.1
  estimate_updates: null
isolation:
  enabled: false
  copies_per_worker: 1
  hang_seconds: 300.0
eval:
  every_steps: 0
  episodes: null
  final_episodes: 2
  epsilon: 0.0
  sample: null
  step_limit: null
  copies: null
  baselines: false
  against: null
checkpoint:
  every_seconds: null
  keep: 2
