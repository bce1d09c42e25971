# The work of `peers/sb3_cartpole.py dqn`: 196 rounds of 256 steps, and 24,704 updates.
# It is for timing. These settings do not leave a good policy reliably.
env: CartPole-v1
steps: 50176
copies: 1
preprocessors: []
eval: {every_steps: 0, final_episodes: 20}
memory: {id: uniform, capacity_steps: 100000}
algorithm:
  id: dqn
  gamma: 0.99
  epsilon: 1 to 0.04 over 8000 steps
  exploration_hold_steps: 1
  offset_rate: 0
  return_steps: 1
  batch_size: 64
  warmup_steps: 1000
  train_every_steps: 256
  updates_per_round: 128
  target_every_steps: 256
  target_mix: 1
  double_q: false
  dueling: false
  loss: huber
  scale_rewards: false
  network: {hidden: [256, 256], activation: relu, initialization: uniform, standardize: false}
  optimizer: {method: adam, learning_rate: 0.0023, max_gradient_norm: 10, epsilon: 1.0e-8}
