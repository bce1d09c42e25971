env:
  id: frozenlake
  map: 4x4
  slippery: true
algorithm:
  id: q-learning
  gamma: 0.99
  epsilon: 0.1
  learning_rate: 1.0
  learning_rate_decay_updates: 100.0
  initial_value: 1.0
preprocessors: []
network: null
memory:
  id: uniform
  capacity_steps: 100000
backend:
  id: cpu
seed: 0
steps: 250
budget_steps: 2000000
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
