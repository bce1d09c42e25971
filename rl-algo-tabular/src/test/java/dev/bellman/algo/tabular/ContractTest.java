package dev.bellman.algo.tabular;

import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.testkit.AlgorithmContract;
import org.junit.jupiter.api.Nested;

class ContractTest {
    @Nested
    class Learning extends AlgorithmContract {
        @Override
        protected AlgorithmProvider<?> provider() {
            return new QLearningProvider();
        }
    }

    @Nested
    class Planning extends AlgorithmContract {
        @Override
        protected AlgorithmProvider<?> provider() {
            return new ValueIterationProvider();
        }
    }
}
