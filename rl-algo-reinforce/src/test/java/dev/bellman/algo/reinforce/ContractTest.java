package dev.bellman.algo.reinforce;

import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.testkit.AlgorithmContract;
import org.junit.jupiter.api.Nested;

class ContractTest {
    private static final String GRU = ", network.recurrent: gru, network.recurrent_width: 2, network.sequence_steps: 3";

    private abstract static class Small extends AlgorithmContract {
        private final AlgorithmProvider<?> provider;
        private final String settings;

        Small(AlgorithmProvider<?> provider, String settings) {
            this.provider = provider;
            this.settings = settings;
        }

        @Override
        protected AlgorithmProvider<?> provider() {
            return provider;
        }

        @Override
        protected String settings() {
            return "{network.hidden: [4], optimizer.learning_rate: 0.01, entropy_weight: 0.1, " + settings + "}";
        }

        @Override
        protected int steps() {
            return 1200;
        }
    }

    @Nested
    class Reinforce extends Small {
        Reinforce() {
            super(new ReinforceProvider(), "episodes_per_update: 20");
        }
    }

    @Nested
    class A2c extends Small {
        A2c() {
            super(new A2cProvider(), "rollout_steps: 7");
        }
    }

    @Nested
    class RecurrentReinforce extends Small {
        RecurrentReinforce() {
            super(new ReinforceProvider(), "episodes_per_update: 20, shared_trunk: true" + GRU);
        }
    }

    @Nested
    class RecurrentA2c extends Small {
        RecurrentA2c() {
            super(new A2cProvider(), "rollout_steps: 7, shared_trunk: true" + GRU);
        }
    }

    @Nested
    class RecurrentPpo extends Small {
        RecurrentPpo() {
            super(new PpoProvider(), "rollout_steps: 23, batch_size: 20, epochs: 2" + GRU);
        }
    }

    @Nested
    class Ppo extends Small {
        Ppo() {
            super(new PpoProvider(), "rollout_steps: 23, batch_size: 20, epochs: 2");
        }
    }
}
