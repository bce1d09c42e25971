package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.State;
import dev.bellman.api.graph.Node;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Space;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PreprocessorContractTest {
    private static final Box INPUT = Box.of(0, 1, 1);

    /** Each fault, with the part of the contract that must find it. */
    enum Flaw {
        OUTSIDE(PreprocessorContract::outputsLieInTheOutputSpace),
        CHANGES_ARGUMENT(PreprocessorContract::neitherChangesNorKeepsItsArgument),
        KEEPS_ARGUMENT(PreprocessorContract::neitherChangesNorKeepsItsArgument),
        NO_RESET(PreprocessorContract::resetForgetsTheEpisodeBefore),
        SHARED_BUFFER(PreprocessorContract::filtersShareNoState),
        UNSAVED_FILTER(PreprocessorContract::goesOnFromASavedStateAsIfUnbroken),
        UNSAVED_LEARNING(PreprocessorContract::goesOnFromASavedStateAsIfUnbroken),
        IMPURE_REWARD(PreprocessorContract::rewardsAreAPureFunction),
        FALSE_HISTORY(PreprocessorContract::doesWhatItClaimsOfHistoryAndOfKeepingObservations),
        WRONG_GRAPH(PreprocessorContract::itsGraphComputesWhatItsFiltersDo);

        final Consumer<PreprocessorContract<?>> finder;

        Flaw(Consumer<PreprocessorContract<?>> finder) {
            this.finder = finder;
        }
    }

    /** Gives the change since the last observation, plus the number of observations learned from. */
    private static final class Change implements Preprocessor<float[], float[]> {
        private final Flaw flaw;
        private final float[] shared = new float[1];
        private int learned;

        Change(Flaw flaw) {
            this.flaw = flaw;
        }

        @Override
        public Box outputSpace() {
            return flaw == Flaw.OUTSIDE ? INPUT : Box.unbounded(1);
        }

        @Override
        public Filter<float[], float[]> newFilter() {
            float[] change = flaw == Flaw.SHARED_BUFFER ? shared : new float[1];
            return new Filter<>() {
                private float[] last = new float[1];

                @Override
                public float[] apply(float[] observation) {
                    change[0] = observation[0] - last[0] + learned;
                    last = flaw == Flaw.KEEPS_ARGUMENT ? observation : observation.clone();
                    observation[0] *= flaw == Flaw.CHANGES_ARGUMENT ? 2 : 1;
                    return change;
                }

                @Override
                public void reset() {
                    last = flaw == Flaw.NO_RESET ? last : new float[1];
                }

                @Override
                public void sync(State state) {
                    state.sync("last", flaw == Flaw.UNSAVED_FILTER ? new float[1] : last);
                }
            };
        }

        @Override
        public void learn(float[] observation) {
            learned++;
        }

        @Override
        public double reward(double reward) {
            return flaw == Flaw.IMPURE_REWARD ? reward / learned : reward;
        }

        @Override
        public int history() {
            return flaw == Flaw.FALSE_HISTORY ? 2 : 1;
        }

        @Override
        public Optional<Node> asGraph(Node batch) {
            return flaw == Flaw.WRONG_GRAPH ? Optional.of(batch) : Optional.empty();
        }

        @Override
        public void sync(State state) {
            learned = flaw == Flaw.UNSAVED_LEARNING ? learned : state.sync("learned", learned);
        }
    }

    private abstract static class Contract extends PreprocessorContract<float[]> {
        Flaw flaw;

        Contract() {
            super(INPUT);
        }

        @Override
        protected Preprocessor<?, ?> create(Space<float[]> input) {
            return new Change(flaw);
        }
    }

    @ParameterizedTest
    @EnumSource
    void findsTheFlaw(Flaw flaw) {
        Contract contract = new WithoutAFlaw();
        contract.flaw = flaw;
        assertThatThrownBy(() -> flaw.finder.accept(contract)).isInstanceOf(AssertionError.class);
    }

    @Nested
    class WithoutAFlaw extends Contract {}
}
