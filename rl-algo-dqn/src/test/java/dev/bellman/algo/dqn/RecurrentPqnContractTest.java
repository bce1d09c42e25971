package dev.bellman.algo.dqn;

class RecurrentPqnContractTest extends PqnContractTest {
    @Override
    protected String settings() {
        return "{network: {hidden: [8], recurrent: gru, recurrent_width: 2, sequence_steps: 2}, rollout_steps: 10, batch_size: 20, epochs: 2, epsilon: 1 to 0.1 over 600 steps, optimizer.learning_rate: 0.02}";
    }

    @Override
    protected int steps() {
        return 1200;
    }
}
