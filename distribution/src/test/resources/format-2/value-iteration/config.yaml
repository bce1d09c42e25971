env:
  id: frozenlake
  map: 4x4
  slippery: true
algorithm:
  id: value-iteration
  gamma: 0.99
  tolerance: 1.0E-9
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
