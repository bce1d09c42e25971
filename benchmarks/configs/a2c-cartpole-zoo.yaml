# The work of `peers/sb3_cartpole.py a2c`: 12,500 updates of 40 steps.
env: CartPole-v1
steps: 500000
copies: 8
preprocessors: []
eval: {every_steps: 0, final_episodes: 20}
algorithm:
  id: a2c
  gamma: 0.99
  gae_lambda: 1
  rollout_steps: 5
  entropy_weight: 0
  value_weight: 0.5
  offset_rate: 0
  normalize_advantages: false
  scale_rewards: false
  shared_trunk: false
  network: {hidden: [64, 64], activation: tanh, initialization: orthogonal, standardize: false}
  optimizer: {method: rmsprop, learning_rate: 0.0007, decay: 0.99, max_gradient_norm: 0.5, epsilon: 1.0e-5}
