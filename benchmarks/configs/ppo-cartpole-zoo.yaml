# The work of `peers/sb3_cartpole.py ppo`: 391 rollouts of 256 steps, and 7,820 updates.
env: CartPole-v1
steps: 100096
copies: 8
preprocessors: []
eval: {every_steps: 0, final_episodes: 20}
algorithm:
  id: ppo
  gamma: 0.98
  gae_lambda: 0.8
  rollout_steps: 32
  epochs: 20
  batch_size: 256
  clip_range: 0.2 to 0 over 100000 steps
  entropy_weight: 0
  value_weight: 0.5
  offset_rate: 0
  max_growth: 1
  target_kl: 0
  normalize_advantages: true
  scale_rewards: false
  shared_trunk: false
  network: {hidden: [64, 64], activation: tanh, initialization: orthogonal, standardize: false}
  optimizer: {method: adam, learning_rate: 0.001 to 0 over 100000 steps, max_gradient_norm: 0.5, epsilon: 1.0e-5}
