package dev.bellman.algo.dqn;

import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.testkit.AlgorithmContract;
import org.junit.jupiter.api.Nested;

class DqnContractTest {
    private static final String SMALL =
            "network.hidden: [8], batch_size: 8, warmup_steps: 50, optimizer.learning_rate: 0.01";

    @Nested
    class Usual extends Contract {
        @Override
        protected String settings() {
            return "{" + SMALL + ", target_every_steps: 30}";
        }
    }

    @Nested
    class Switched extends Contract {
        @Override
        protected String settings() {
            return "{" + SMALL
                    + ", dueling: false, loss: huber, offset_rate: 0, double_q: false, target_every_steps: 3, target_mix: 0.1, return_steps: 1}";
        }
    }

    @Nested
    class Quantiles extends Contract {
        @Override
        protected String settings() {
            return "{" + SMALL + ", target_every_steps: 30, quantiles: 4}";
        }
    }

    @Nested
    class Online extends Contract {
        @Override
        protected String settings() {
            return "{replay: false, target_every_steps: 0, network.hidden: [], optimizer: {method: sgd, momentum: 0, learning_rate: 0.02}}";
        }
    }

    private abstract static class Contract extends AlgorithmContract {
        @Override
        protected AlgorithmProvider<?> provider() {
            return new DqnProvider();
        }

        @Override
        protected int steps() {
            return 1200;
        }
    }
}
