package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.Rng;
import dev.bellman.api.Stateful;
import dev.bellman.api.env.Step;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.env.VectorEnvironment;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class VectorEnvironmentContractTest {
    enum Flaw {
        NONE,
        SHARES_RANDOMNESS,
        STEPS_IDLE_ROWS,
        SAVES_TOO_LITTLE
    }

    @Test
    void passesASoundEnvironment() {
        VectorEnvironmentContract contract = contract(Flaw.NONE);
        assertThatCode(() -> {
                    contract.aRowPlaysTheSameEpisodesBesideOthers();
                    contract.aRowThatIsNotActiveStaysAsItIs();
                    contract.aRowGoesOnFromItsSavedState();
                })
                .doesNotThrowAnyException();
    }

    @Test
    void namesEachFlaw() {
        assertThatThrownBy(contract(Flaw.SHARES_RANDOMNESS)::aRowPlaysTheSameEpisodesBesideOthers)
                .hasMessageContaining("beside others");
        assertThatThrownBy(contract(Flaw.STEPS_IDLE_ROWS)::aRowThatIsNotActiveStaysAsItIs)
                .hasMessageContaining("active()");
        assertThatThrownBy(contract(Flaw.SAVES_TOO_LITTLE)::aRowGoesOnFromItsSavedState)
                .hasMessageContaining("after a restore");
    }

    private static VectorEnvironmentContract contract(Flaw flaw) {
        return new VectorEnvironmentContract() {
            @Override
            protected VectorEnvironment<?, ?> create(int rows) {
                return new Dice(new Rng[rows], flaw);
            }
        };
    }

    private record Dice(Rng[] randoms, Flaw flaw) implements VectorEnvironment<Integer, Integer> {
        @Override
        public Space<Integer> observationSpace() {
            return new Discrete(6);
        }

        @Override
        public ActionSpace<Integer> actionSpace() {
            return new Discrete(2);
        }

        @Override
        public void reset(int row, long seed, StepBatch batch) {
            randoms[row] = new Rng(seed);
            batch.setObservation(row, 0);
        }

        @Override
        public void step(int from, int to, StepBatch batch) {
            for (int row = from; row < to; row++) {
                if (batch.active()[row] || flaw == Flaw.STEPS_IDLE_ROWS) {
                    int face = randoms[flaw == Flaw.SHARES_RANDOMNESS ? 0 : row].nextInt(6);
                    batch.set(row, new Step<>(face, face, face == 5));
                }
            }
        }

        @Override
        public Optional<Stateful> state(int row) {
            return Optional.of(flaw == Flaw.SAVES_TOO_LITTLE ? _ -> {} : state -> randoms[row].sync(state));
        }
    }
}
