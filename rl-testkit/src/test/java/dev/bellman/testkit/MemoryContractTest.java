package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.Rng;
import dev.bellman.api.Schedule;
import dev.bellman.api.State;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.memory.PrioritizedMemoryProvider;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each check of the contract fails on a memory with the fault that it is named for. */
class MemoryContractTest {
    enum Fault {
        TRUNCATION_TERMINATES(MemoryContract::bootstrapsAfterATruncationButNotAfterATermination),
        LOSES_LAST_OBSERVATION(MemoryContract::keepsTheTrueLastObservationOfATruncatedEpisode),
        BRIDGES_EPISODES(MemoryContract::holdsNoTransitionFromOneEpisodeToTheNext),
        IGNORES_ENDS(MemoryContract::endsAReturnWithItsEpisode),
        ALWAYS_DISCOUNTS_N_STEPS(MemoryContract::discountsAShortReturnByItsOwnLength),
        WRAPS_AROUND(MemoryContract::neverPairsTheNewestStepWithTheOldest),
        STACKS_ACROSS_EPISODES(MemoryContract::stacksOnlyFramesOfTheSameEpisode),
        KEEPS_THE_ARRAYS(MemoryContract::copiesWhatItIsGiven),
        MIXES_COPIES(MemoryContract::keepsEnvironmentCopiesApart),
        DROPS_MASKS(MemoryContract::returnsTheMaskOfTheNextObservation),
        ONLY_FLOATS(MemoryContract::takesEverySpace),
        STOPS_WHEN_FULL(MemoryContract::keepsTheNewestTransitionsAndForgetsTheOldest),
        OWN_RANDOMNESS(MemoryContract::drawsWithTheGivenRandomnessAlone),
        SAVES_NOTHING(MemoryContract::carriesOnFromSavedState),
        TAKES_NAN(MemoryContract::refusesAnErrorThatIsNotFinite);

        private final Consumer<MemoryContract> check;

        Fault(Consumer<MemoryContract> check) {
            this.check = check;
        }
    }

    @ParameterizedTest
    @EnumSource
    void catches(Fault fault) {
        MemoryContract sound = contract(null);
        fault.check.accept(sound);
        sound.closeMemories();

        MemoryContract broken = contract(fault);
        assertThatThrownBy(() -> fault.check.accept(broken)).isInstanceOf(AssertionError.class);
        broken.closeMemories();
    }

    private static MemoryContract contract(@Nullable Fault fault) {
        return new MemoryContract() {
            @Override
            protected ReplayMemory create(Task task, Horizon horizon, int capacity) {
                return new Faulty(fault, task, horizon, capacity);
            }
        };
    }

    private static final class Faulty implements ReplayMemory {
        private static final Rng SHARED = new Rng(1);

        private final @Nullable Fault fault;
        private final Horizon horizon;
        private final int capacity;
        private final ReplayMemory sound;
        private final Transitions row;
        private @Nullable Transitions given;

        Faulty(@Nullable Fault fault, Task task, Horizon horizon, int capacity) {
            this.fault = fault;
            this.horizon = horizon;
            this.capacity = capacity;
            sound = new PrioritizedMemoryProvider()
                    .create(
                            new PrioritizedMemoryProvider.Options(capacity, 0.6, Schedule.constant(0.4), 1e-6),
                            task,
                            horizon);
            row = Transitions.allocate(task);
        }

        @Override
        public void add(Transitions batch, int copy) {
            int to = fault == Fault.MIXES_COPIES ? 0 : copy;
            if (fault == Fault.BRIDGES_EPISODES && row.ended(to)) {
                row.observations().set(row.nextObservations());
                row.nextObservations().set(batch.observations());
                sound.add(row, to);
            }
            Tensor observations = fault == Fault.STACKS_ACROSS_EPISODES ? row.nextObservations() : batch.observations();
            row.observations().setRow(to, observations, copy);
            boolean lost = fault == Fault.LOSES_LAST_OBSERVATION && batch.ended(copy);
            row.nextObservations().setRow(to, lost ? batch.observations() : batch.nextObservations(), copy);
            row.actions().setRow(to, batch.actions(), copy);
            row.rewards()[to] = batch.rewards()[copy];
            row.truncated()[to] = batch.truncated()[copy];
            row.terminated()[to] = fault == Fault.TRUNCATION_TERMINATES ? batch.ended(copy) : batch.terminated()[copy];
            if (fault == Fault.IGNORES_ENDS) {
                row.terminated()[to] = false;
            }
            if (batch.nextMasks() != null && fault != Fault.DROPS_MASKS) {
                row.nextMasks().setRow(to, batch.nextMasks(), copy);
            }
            if (fault != Fault.STOPS_WHEN_FULL || sound.size() < capacity) {
                sound.add(row, to);
            }
            given = batch;
        }

        @Override
        public long size() {
            return sound.size();
        }

        @Override
        public void sample(RandomGenerator random, ReplayBatch batch) {
            sound.sample(fault == Fault.OWN_RANDOMNESS ? SHARED : random, batch);
            if (fault == Fault.ALWAYS_DISCOUNTS_N_STEPS) {
                Arrays.fill(batch.discounts().floats(), (float) Math.pow(horizon.discount(), horizon.steps()));
            } else if (fault == Fault.KEEPS_THE_ARRAYS) {
                batch.observations().setRow(0, given.observations(), 0);
            } else if (fault == Fault.WRAPS_AROUND) {
                batch.returns().floats()[0] = 6 + 0.9f * 3;
            } else if (fault == Fault.ONLY_FLOATS && batch.observations().type() != DataType.FLOAT) {
                batch.observations()
                        .set(Tensor.zeros(
                                batch.observations().type(),
                                batch.observations().shape()));
            }
        }

        @Override
        public boolean isPrioritized() {
            return true;
        }

        @Override
        public void prioritize(ReplayBatch batch, float[] errors) {
            if (fault != Fault.TAKES_NAN) {
                sound.prioritize(batch, errors);
            }
        }

        @Override
        public void sync(State state) {
            if (fault != Fault.SAVES_NOTHING) {
                sound.sync(state);
            }
        }

        @Override
        public void close() {
            sound.close();
        }
    }
}
