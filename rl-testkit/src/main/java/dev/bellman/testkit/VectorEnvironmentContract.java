package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bellman.api.Rng;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.env.VectorEnvironment;
import dev.bellman.api.env.Vectorized;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.store.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * What every {@link VectorEnvironment} must do. Extend it and implement {@link #create}. One row alone gets the checks of {@code rl
 * check}, and several rows must each play the episodes that one alone does.
 */
public abstract class VectorEnvironmentContract {
    private static final int ROWS = 5;
    private static final int STEPS = 200;

    /** A new environment with so many rows. The contract closes it. */
    protected abstract VectorEnvironment<?, ?> create(int rows);

    @TestFactory
    public Stream<DynamicTest> oneRowHasNoneOfTheUsualFaults() {
        return new EnvironmentContract() {
            @Override
            protected Environment<?, ?> create() {
                return Vectorized.of(VectorEnvironmentContract.this::erased);
            }
        }.hasNoneOfTheUsualFaults();
    }

    @Test
    public void aRowPlaysTheSameEpisodesBesideOthers() {
        requireAsAlone(play(ROWS, 0, (_, _) -> true, false), "beside others: use only the row's own state and seed");
    }

    @Test
    public void aRowThatIsNotActiveStaysAsItIs() {
        requireAsAlone(
                play(ROWS, 0, (row, round) -> (row + round) % 3 > 0, false),
                "with pauses: step only the rows that active() names");
    }

    @Test
    public void aRowGoesOnFromItsSavedState() {
        try (VectorEnvironment<?, ?> environment = create(1)) {
            assumeTrue(environment.state(0).isPresent(), "it saves no state");
        }
        requireAsAlone(play(ROWS, 0, (_, _) -> true, true), "after a restore: sync all that a step changes");
    }

    private void requireAsAlone(List<List<Integer>> together, String circumstances) {
        for (int row = 0; row < ROWS; row++) {
            assertThat(together.get(row)
                            .equals(play(1, row, (_, _) -> true, false).getFirst()))
                    .withFailMessage("Row %d plays other episodes %s", row, circumstances)
                    .isTrue();
        }
    }

    /** A digest of each of a row's first steps, under seeds and random actions that follow from {@code first + row}. */
    private List<List<Integer>> play(int rows, int first, BiPredicate<Integer, Integer> steps, boolean restores) {
        List<List<Integer>> traces =
                Stream.<List<Integer>>generate(ArrayList::new).limit(rows).toList();
        List<Rng> randoms =
                IntStream.range(0, rows).mapToObj(row -> new Rng(first + row)).toList();
        try (VectorEnvironment<Object, Object> environment = erased(rows)) {
            StepBatch batch = new StepBatch(
                    environment.observationSpace(), environment.actionSpace(), environment.masked(), rows);
            int shard = Math.clamp(environment.shardRows(), 1, rows);
            for (int round = 0; round < 2 * STEPS; round++) {
                for (int row = 0; row < rows; row++) {
                    List<Integer> trace = traces.get(row);
                    if (round == 0 || (batch.active()[row] && (batch.terminated()[row] || batch.truncated()[row]))) {
                        environment.reset(row, randoms.get(row).nextLong(), batch);
                    }
                    batch.active()[row] = trace.size() < STEPS && steps.test(row, round);
                    if (batch.active()[row]) {
                        act(environment, batch, row, randoms.get(row));
                    }
                    if (restores) {
                        restore(environment, row, rows);
                    }
                }
                for (int from = 0; from < rows; from += shard) {
                    environment.step(from, Math.min(rows, from + shard), batch);
                }
                for (int row = 0; row < rows; row++) {
                    if (batch.active()[row]) {
                        traces.get(row).add(digest(batch, row));
                    }
                }
            }
        }
        return traces;
    }

    private static void act(VectorEnvironment<Object, Object> environment, StepBatch batch, int row, Rng random) {
        ActionSpace<Object> space = environment.actionSpace();
        if (space instanceof RecordSpace<?> record) {
            Tensor observations = batch.columns().tensor(Columns.OBSERVATIONS);
            Object action = new ActionParts(environment.observationSpace(), record)
                    .sample(observations, row, batch.constraints(row), random)
                    .orElseThrow(() -> new AssertionError("No action is legal"));
            space.write(action, batch.actions(), row);
            return;
        }
        Tensor masks = batch.masks();
        space.write(
                masks == null ? space.sample(random) : Choices.uniform(masks.rowSize(), masks, row, random),
                batch.actions(),
                row);
    }

    /** Saves a row, lets it begin another episode, and restores it. */
    private static void restore(VectorEnvironment<?, ?> environment, int row, int rows) {
        Stateful state = environment.state(row).orElseThrow();
        Snapshot saved = Snapshot.of(state);
        environment.reset(
                row,
                -1,
                new StepBatch(environment.observationSpace(), environment.actionSpace(), environment.masked(), rows));
        saved.restore(state);
    }

    private static int digest(StepBatch batch, int row) {
        Tensor observations = batch.columns().tensor(Columns.OBSERVATIONS);
        double[] observation = IntStream.range(0, observations.rowSize())
                .mapToDouble(i -> observations.get(row * observations.rowSize() + i))
                .toArray();
        Tensor masks = batch.masks();
        byte[] mask = masks == null
                ? new byte[0]
                : Arrays.copyOfRange(masks.bytes(), row * masks.rowSize(), (row + 1) * masks.rowSize());
        return Arrays.deepHashCode(new Object[] {
            observation,
            mask,
            batch.rewards()[row],
            batch.terminated()[row],
            batch.truncated()[row],
            batch.livesLost()[row]
        });
    }

    @SuppressWarnings("unchecked") // It is given only values of its own spaces.
    private VectorEnvironment<Object, Object> erased(int rows) {
        return (VectorEnvironment<Object, Object>) create(rows);
    }
}
