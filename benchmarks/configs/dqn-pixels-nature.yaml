# The update of `peers/torch_update.py` in a whole run: the Nature network, Adam and a batch of 32, every 4 steps.
env: paddle
steps: 17000
copies: 4
preprocessors: [grey, {id: resize, height: 84, width: 84}, {id: history, length: 4}, clip-reward]
eval: {every_steps: 0, final_episodes: 1}
memory: {id: uniform, capacity_steps: 100000}
algorithm:
  id: dqn
  gamma: 0.99
  epsilon: 1 to 0.1 over 10000 steps
  exploration_hold_steps: 1
  offset_rate: 0
  return_steps: 1
  batch_size: 32
  warmup_steps: 1000
  train_every_steps: 4
  updates_per_round: 1
  target_every_steps: 2000
  target_mix: 1
  double_q: false
  dueling: false
  loss: huber
  scale_rewards: false
  network:
    {filters: [32, 64, 64], kernels: [8, 4, 3], strides: [4, 2, 1], hidden: [512], activation: relu, initialization: uniform}
  optimizer: {method: adam, learning_rate: 0.0001, max_gradient_norm: 0, epsilon: 1.0e-8}
