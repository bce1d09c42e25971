# The work of `peers/jax_cartpole.py ppo-wide`: 300 rollouts of 1,024 copies x 32 steps, one epoch in 4 batches, and 1,200 updates.
env: CartPole-v1
steps: 9830400
copies: 1024
preprocessors: []
eval: {every_steps: 0, final_episodes: 20}
algorithm:
  id: ppo
  gamma: 0.98
  gae_lambda: 0.8
  rollout_steps: 32
  epochs: 1
  batch_size: 8192
  clip_range: 0.2 to 0 over 9830400 steps
  entropy_weight: 0
  value_weight: 0.5
  offset_rate: 0
  max_growth: 1
  target_kl: 0
  normalize_advantages: true
  scale_rewards: false
  shared_trunk: false
  network: {hidden: [64, 64], activation: tanh, initialization: orthogonal, standardize: false}
  optimizer: {method: adam, learning_rate: 0.001 to 0 over 9830400 steps, max_gradient_norm: 0.5, epsilon: 1.0e-5}
