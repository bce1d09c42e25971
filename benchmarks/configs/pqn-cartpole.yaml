# The work of `peers/jax_cartpole.py pqn`: 100 rollouts of 2,048 steps, and 6,400 updates.
env: CartPole-v1
steps: 204800
copies: 32
preprocessors: []
eval: {every_steps: 0, final_episodes: 20}
algorithm:
  id: pqn
  gamma: 0.99
  lambda: 0.8
  epsilon: 1 to 0.05 over 40000 steps
  exploration_hold_steps: 1
  rollout_steps: 64
  epochs: 4
  batch_size: 128
  dueling: false
  offset_rate: 0
  scale_rewards: false
  network: {hidden: [128, 128], activation: relu, layer_norm: true, initialization: orthogonal, standardize: false}
  optimizer: {method: adam, learning_rate: 0.001 to 0 over 204800 steps, max_gradient_norm: 10, epsilon: 1.0e-8}
