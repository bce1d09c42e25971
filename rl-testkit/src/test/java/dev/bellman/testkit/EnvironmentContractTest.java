package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Modelled;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.env.Step;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.tools.check.Checker;
import dev.bellman.tools.check.Fault;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class EnvironmentContractTest {
    /** Each way to break {@link Walk}, with the faults that must be found, and no others. */
    enum Flaw {
        NONE,
        THROWS(Fault.CRASH),
        NULL_STEP(Fault.CRASH),
        OUT_OF_BOUNDS(Fault.OBSERVATION_OUTSIDE_SPACE),
        WRONG_LENGTH(Fault.OBSERVATION_OUTSIDE_SPACE),
        NAN_OBSERVATION(Fault.NOT_FINITE),
        INFINITE_REWARD(Fault.NOT_FINITE),
        EMPTY_MASK(Fault.EMPTY_MASK),
        ENDLESS(Fault.ENDLESS),
        UNSEEDED(Fault.SEED_IGNORED),
        SEEDED_ONCE(Fault.SEED_IGNORED, Fault.LEAK_BETWEEN_EPISODES),
        CONSTANT_SEED,
        POSITION_NOT_RESET(Fault.LEAK_BETWEEN_EPISODES),
        STATIC_GENERATOR(Fault.LEAK_BETWEEN_COPIES),
        STATIC_ARRAY(Fault.LEAK_BETWEEN_COPIES),
        DRAWING_DRAWS_A_NUMBER(Fault.DRAWING),
        PICTURE_GROWS(Fault.DRAWING),
        GENERATOR_NOT_SAVED(Fault.INCOMPLETE_SYNC);

        final List<Fault> faults;

        Flaw(Fault... faults) {
            this.faults = List.of(faults);
        }
    }

    /** A random walk of ten steps. */
    private static final class Walk implements Environment<float[], Integer>, Masked, Rendered, Stateful {
        private static final float[] SHARED_ARRAY = new float[1];
        private static final Rng[] SHARED_GENERATOR = {new Rng(0)};

        private final Flaw flaw;
        private final Rng[] random;
        private final float[] observation;
        private float position;
        private int time;

        Walk(Flaw flaw) {
            this.flaw = flaw;
            random = flaw == Flaw.STATIC_GENERATOR ? SHARED_GENERATOR : new Rng[] {new Rng(0)};
            observation = flaw == Flaw.STATIC_ARRAY ? SHARED_ARRAY : new float[flaw == Flaw.WRONG_LENGTH ? 2 : 1];
        }

        @Override
        public Box observationSpace() {
            return flaw == Flaw.OUT_OF_BOUNDS ? Box.of(-5, 5, 1) : Box.unbounded(1);
        }

        @Override
        public Discrete actionSpace() {
            return new Discrete(3);
        }

        @Override
        public float[] reset(long seed) {
            random[0] = switch (flaw) {
                case UNSEEDED -> new Rng(System.nanoTime());
                case SEEDED_ONCE -> random[0];
                case CONSTANT_SEED -> new Rng(42);
                default -> new Rng(seed);
            };
            time = 0;
            position = flaw == Flaw.POSITION_NOT_RESET ? position : 0;
            observation[0] = position;
            return observation;
        }

        @Override
        public Step<float[]> step(Integer action) {
            if (action == 2 || (flaw == Flaw.THROWS && position > 5)) {
                throw new IllegalStateException("fell off");
            }
            position += action - random[0].nextFloat();
            observation[0] = flaw == Flaw.NAN_OBSERVATION && position > 5 ? Float.NaN : position;
            double reward = flaw == Flaw.INFINITE_REWARD ? 1.0 / action : 1;
            return flaw == Flaw.NULL_STEP
                    ? null
                    : new Step<>(observation, reward, ++time == 10 && flaw != Flaw.ENDLESS);
        }

        @Override
        public boolean isLegal(int action) {
            return action < 2 && (flaw == Flaw.ENDLESS || time < (flaw == Flaw.EMPTY_MASK ? 9 : 10));
        }

        @Override
        public BufferedImage render() {
            if (flaw == Flaw.DRAWING_DRAWS_A_NUMBER) {
                random[0].nextLong();
            }
            return new BufferedImage(1, flaw == Flaw.PICTURE_GROWS ? 1 + time : 1, BufferedImage.TYPE_INT_RGB);
        }

        @Override
        public void sync(State state) {
            position = state.sync("position", position);
            time = state.sync("time", time);
            state.sync("random", flaw == Flaw.GENERATOR_NOT_SAVED ? new Rng(0) : random[0]);
        }
    }

    /** Steps from state 0 to 1 and stays, whatever its model says. */
    private record Hop(int states, int modelledArrival) implements Environment<Integer, Integer>, Modelled {
        @Override
        public Discrete observationSpace() {
            return new Discrete(states);
        }

        @Override
        public Discrete actionSpace() {
            return new Discrete(1);
        }

        @Override
        public OptionalInt stepLimit() {
            return OptionalInt.of(5);
        }

        @Override
        public Integer reset(long seed) {
            return 0;
        }

        @Override
        public Step<Integer> step(Integer action) {
            return new Step<>(1, 0, false);
        }

        @Override
        public TransitionModel model() {
            return new TransitionModel(
                    new double[] {1, 0}, 1, (_, _, outcomes) -> outcomes.add(1, modelledArrival, 0, false));
        }
    }

    @Nested
    class WithoutAFlaw extends EnvironmentContract {
        Flaw flaw = Flaw.NONE;

        @Override
        protected Environment<?, ?> create() {
            return new Walk(flaw);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theContractFailsOnExactlyTheFaultsOfAFlaw(Flaw flaw) throws Throwable {
        WithoutAFlaw contract = new WithoutAFlaw();
        contract.flaw = flaw;
        List<Fault> failed = new ArrayList<>();
        for (DynamicTest test : contract.hasNoneOfTheUsualFaults().toList()) {
            try {
                test.getExecutable().execute();
            } catch (AssertionError failure) {
                failed.add(Fault.valueOf(test.getDisplayName()));
                assertThat(failure).hasMessageContaining(failed.getLast().remedy());
            }
        }
        assertThat(failed).isEqualTo(flaw.faults);
    }

    @Test
    void anEnvironmentThatNoSeedChangesGetsANote() {
        assertThat(Checker.check(() -> new Walk(Flaw.CONSTANT_SEED)).notes())
                .singleElement()
                .asString()
                .contains("ignores its seed");
        assertThat(Checker.check(() -> new Walk(Flaw.NONE)).notes()).isEmpty();
    }

    @Test
    void aModelMustAgreeWithTheStepsAndTheSpaces() {
        Function<Hop, Map<Fault, String>> faults =
                hop -> Checker.check(() -> hop).faults();
        assertThat(faults.apply(new Hop(2, 1))).isEmpty();
        assertThat(faults.apply(new Hop(2, 0)))
                .isEqualTo(Map.of(Fault.WRONG_MODEL, "action 0 led from state 0 on to 1, which the model rules out"));
        assertThat(faults.apply(new Hop(1, 1))).containsOnlyKeys(Fault.WRONG_MODEL, Fault.OBSERVATION_OUTSIDE_SPACE);
    }
}
