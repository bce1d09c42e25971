# The work of `peers/sb3_gym.py sac Pendulum-v1 10000`: 9,900 updates of both critics, the policy and the temperature.
env: Pendulum-v1
steps: 10000
copies: 1
preprocessors: []
eval: {every_steps: 0, final_episodes: 20}
memory: {id: uniform, capacity_steps: 1000000}
algorithm:
  id: sac
  gamma: 0.99
  return_steps: 1
  batch_size: 256
  warmup_steps: 100
  train_every_steps: 1
  updates_per_round: 1
  policy_every_updates: 1
  target_mix: 0.005
  temperature: 1
  temperature_rate: 0.0003
  target_entropy: -1
  policy_value: min
  critic_layer_norm: false
  critic_dropout: 0
  offset_rate: 0
  scale_rewards: false
  network: {hidden: [256, 256], activation: relu, initialization: uniform, standardize: false}
  optimizer: {method: adam, learning_rate: 0.0003, max_gradient_norm: 0, epsilon: 1.0e-8}
