package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each check of the contract fails on an algorithm with the fault that it is named for. */
class AlgorithmContractTest {
    enum Fault {
        ACCEPTS_WHAT_IT_CANNOT_DO(AlgorithmContract::trainsInEverySpaceThatItAccepts),
        IGNORES_MASKS(AlgorithmContract::choosesOnlyLegalActions),
        NEVER_PUBLISHES(AlgorithmContract::learnsToWaitForALargerReward),
        IS_SHORTSIGHTED(AlgorithmContract::learnsToWaitForALargerReward),
        IGNORES_TERMINATION(AlgorithmContract::countsNoValueAfterATermination),
        TRUNCATION_TERMINATES(AlgorithmContract::countsTheValueAfterATruncation),
        OWN_RANDOMNESS(AlgorithmContract::followsFromItsSeedAlone),
        KEEPS_THE_BUFFERS(AlgorithmContract::copiesWhatItKeeps),
        METRICS_DRAW(AlgorithmContract::isNotChangedByBeingWatched),
        FORGETS_ITS_STREAM(AlgorithmContract::resumesExactlyFromSavedState),
        FORGETS_ITS_COUNT(AlgorithmContract::resumesExactlyFromSavedState),
        PUBLISHES_NAN(AlgorithmContract::neverPublishesAPolicyThatIsNotFinite);

        private final Consumer<AlgorithmContract> check;

        Fault(Consumer<AlgorithmContract> check) {
            this.check = check;
        }
    }

    private static final Variable TABLE = new Variable("table", Shape.of(ToyMdp.STATES, ToyMdp.ACTIONS));

    @ParameterizedTest
    @EnumSource
    void catches(Fault fault) {
        fault.check.accept(contract(null));

        assertThatThrownBy(() -> fault.check.accept(contract(fault))).isInstanceOf(AssertionError.class);
    }

    private static AlgorithmContract contract(@Nullable Fault fault) {
        return new AlgorithmContract() {
            @Override
            protected AlgorithmProvider<?> provider() {
                return new Faulty(fault);
            }

            @Override
            protected int steps() {
                return 800;
            }
        };
    }

    private record Faulty(@Nullable Fault fault) implements AlgorithmProvider<NoSettings>, Algorithm {
        @Override
        public String id() {
            return "faulty";
        }

        @Override
        public String description() {
            return "Q-learning from random actions";
        }

        @Override
        public Class<NoSettings> settings() {
            return NoSettings.class;
        }

        @Override
        public Optional<String> misfit(Task task) {
            boolean fits = task.modelled() || fault == Fault.ACCEPTS_WHAT_IT_CANNOT_DO;
            return fits ? Optional.empty() : Optional.of("it keeps a table");
        }

        @Override
        public Algorithm create(NoSettings settings, Task task) {
            return this;
        }

        @Override
        public Learner learner(Resources resources) {
            return new FaultyAgent(fault, resources);
        }

        @Override
        public PolicyHead policy(Node observations) {
            return new PolicyHead.Values(TABLE.read().rows(observations));
        }

        @Override
        public double discount() {
            return 0.9;
        }
    }

    private static final class FaultyAgent implements Agent {
        private static final Rng SHARED = new Rng(1);

        private final @Nullable Fault fault;
        private final NetworkBackend backend;
        private final Rng random;
        private final Tensor values = Tensor.zeros(DataType.FLOAT, TABLE.shape());
        private @Nullable Transitions kept;
        private long updates;

        FaultyAgent(@Nullable Fault fault, Resources resources) {
            this.fault = fault;
            backend = resources.backend();
            random = fault == Fault.OWN_RANDOMNESS ? SHARED : resources.random("actions");
            backend.write(TABLE, values);
        }

        @Override
        public void act(Tensor observations, @Nullable Tensor masks, Tensor actions) {
            Tensor heeded = fault == Fault.IGNORES_MASKS ? null : masks;
            Arrays.setAll(actions.ints(), copy -> Choices.uniform(ToyMdp.ACTIONS, heeded, copy, random));
        }

        @Override
        public void observe(Transitions given) {
            Transitions step = fault == Fault.KEEPS_THE_BUFFERS && kept != null ? kept : given;
            kept = given;
            for (int copy = 0; copy < step.size(); copy++) {
                int next = step.nextObservations().ints()[copy];
                boolean last = fault == Fault.IS_SHORTSIGHTED
                        || (fault == Fault.TRUNCATION_TERMINATES ? step.ended(copy) : step.terminated()[copy]);
                float future = values.floats()[next * ToyMdp.ACTIONS + Choices.best(values, null, next)];
                float target = step.rewards()[copy] + (last && fault != Fault.IGNORES_TERMINATION ? 0 : 0.9f * future);
                if (fault != Fault.PUBLISHES_NAN) {
                    DivergenceException.requireFinite("a target", target);
                }
                int entry = step.observations().ints()[copy] * ToyMdp.ACTIONS
                        + step.actions().ints()[copy];
                values.floats()[entry] += 0.05f * (target - values.floats()[entry]);
                updates++;
            }
        }

        @Override
        public long updates() {
            return updates;
        }

        @Override
        public Map<String, Double> metrics() {
            return Map.of("sample", fault == Fault.METRICS_DRAW ? random.nextDouble() : 0);
        }

        @Override
        public void publish() {
            if (fault != Fault.NEVER_PUBLISHES) {
                backend.write(TABLE, values);
            }
        }

        @Override
        public void sync(State state) {
            state.sync("values", values);
            if (fault != Fault.FORGETS_ITS_STREAM) {
                state.sync("random", random);
            }
            if (fault != Fault.FORGETS_ITS_COUNT) {
                updates = state.sync("updates", updates);
            }
        }
    }
}
