package dev.bellman.algo.sac;

import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.backend.cpu.CpuBackendProvider;
import dev.bellman.testkit.AlgorithmContract;
import org.junit.jupiter.api.Nested;

class SacContractTest {
    private static final String SMALL =
            "network.hidden: [16], batch_size: 16, warmup_steps: 50, optimizer.learning_rate: 0.01, target_mix: 0.1";

    @Nested
    class Usual extends Contract {
        @Override
        protected String settings() {
            return "{" + SMALL + ", train_every_steps: 2, return_steps: 3}";
        }
    }

    @Nested
    class Droq extends Contract {
        @Override
        protected String settings() {
            return "{" + SMALL
                    + ", train_every_steps: 4, updates_per_round: 3, policy_every_updates: 2, policy_value: mean, critic_layer_norm: true, critic_dropout: 0.01}";
        }
    }

    private abstract static class Contract extends AlgorithmContract {
        @Override
        protected AlgorithmProvider<?> provider() {
            return new SacProvider();
        }

        @Override
        protected int steps() {
            return 1200;
        }

        @Override
        protected NetworkBackend backend() {
            return new CpuBackendProvider().create(new NoSettings(), 1);
        }
    }
}
