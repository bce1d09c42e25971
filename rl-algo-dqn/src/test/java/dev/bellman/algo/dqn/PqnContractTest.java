package dev.bellman.algo.dqn;

import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.testkit.AlgorithmContract;

class PqnContractTest extends AlgorithmContract {
    @Override
    protected AlgorithmProvider<?> provider() {
        return new PqnProvider();
    }

    @Override
    protected String settings() {
        return "{network.hidden: [8], rollout_steps: 10, batch_size: 8, epochs: 2, epsilon: 1 to 0.1 over 1000 steps, optimizer.learning_rate: 0.01}";
    }

    @Override
    protected int steps() {
        return 2000;
    }
}
