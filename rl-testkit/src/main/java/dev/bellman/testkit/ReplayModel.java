package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.Rng;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plays random episodes into a memory, and keeps every step in plain lists to say what the memory should hold. */
final class ReplayModel {
    /** One drawn transition. Its action is the serial number of its first step. */
    record Row(
            int serial,
            List<Double> observation,
            double sum,
            double discount,
            List<Double> next,
            List<Double> nextMask) {
        static Row of(ReplayBatch batch, int row) {
            return new Row(
                    (int) batch.actions().get(row * batch.actions().rowSize()),
                    values(batch.observations(), row),
                    batch.returns().get(row),
                    batch.discounts().get(row),
                    values(batch.nextObservations(), row),
                    values(batch.nextMasks(), row));
        }
    }

    private record Played(Row row, boolean terminated, boolean ended) {}

    private final Task task;
    private final Horizon horizon;
    private final Rng random;
    private final double endChance;
    private final Transitions batch;
    private final List<List<Played>> played = new ArrayList<>();
    private int serial;

    /** The task's actions must have room for a serial number for each step. */
    ReplayModel(Task task, Horizon horizon, double endChance, long seed) {
        this.task = task;
        this.horizon = horizon;
        this.endChance = endChance;
        random = new Rng(seed);
        batch = Transitions.allocate(task);
        for (int copy = 0; copy < task.copies(); copy++) {
            played.add(new ArrayList<>());
            start(copy);
        }
    }

    /** Takes {@code steps} steps in every copy, and adds them to each of the memories. */
    void play(int steps, ReplayMemory... memories) {
        for (int step = 0; step < steps; step++) {
            IntStream.range(0, task.copies()).forEach(this::step);
            Arrays.stream(memories).forEach(memory -> memory.add(batch));
            batch.observations().set(batch.nextObservations());
            for (int copy = 0; copy < task.copies(); copy++) {
                // After some terminations the frames go on, as when a life is lost.
                if (batch.truncated()[copy] || (batch.terminated()[copy] && random.nextInt(3) > 0)) {
                    start(copy);
                }
            }
        }
    }

    /** Every transition whose n steps are known, by serial number. */
    SortedMap<Integer, Row> complete() {
        SortedMap<Integer, Row> rows = new TreeMap<>();
        for (List<Played> steps : played) {
            for (int first = 0; first < steps.size(); first++) {
                Row start = steps.get(first).row();
                double sum = 0;
                for (int k = 1; first + k <= steps.size(); k++) {
                    Played last = steps.get(first + k - 1);
                    sum += Math.pow(horizon.discount(), k - 1) * last.row().sum();
                    if (last.ended() || k == horizon.steps()) {
                        double discount = last.terminated() ? 0 : Math.pow(horizon.discount(), k);
                        rows.put(
                                start.serial(),
                                new Row(
                                        start.serial(),
                                        start.observation(),
                                        sum,
                                        discount,
                                        last.row().next(),
                                        last.row().nextMask()));
                        break;
                    }
                }
            }
        }
        return rows;
    }

    /** Checks many draws against the steps that were played, and returns the serial numbers that came up. */
    Set<Integer> verify(ReplayMemory memory) {
        SortedMap<Integer, Row> expected = complete();
        Set<Integer> seen = new TreeSet<>();
        for (Row row : new LinkedHashSet<>(draw(memory, task, 30 * (int) memory.size(), random))) {
            Row right = expected.get(row.serial());
            assertThat(right)
                    .as("step %d was drawn before its n steps were known", row.serial())
                    .isNotNull();
            Objects.requireNonNull(right);
            assertThat(row.observation())
                    .as("the observation of step %d", row.serial())
                    .isEqualTo(right.observation());
            assertThat(row.sum()).as("the return of step %d", row.serial()).isCloseTo(right.sum(), within(1e-4));
            assertThat(row.discount())
                    .as("the discount of step %d", row.serial())
                    .isCloseTo(right.discount(), within(1e-6));
            assertThat(row.next())
                    .as("the next observation of step %d", row.serial())
                    .isEqualTo(right.next());
            assertThat(row.nextMask())
                    .as("the next mask of step %d", row.serial())
                    .isEqualTo(right.nextMask());
            seen.add(row.serial());
        }
        return seen;
    }

    static List<Row> draw(ReplayMemory memory, Task task, int rows, RandomGenerator random) {
        assertThat(memory.size())
                .as("the number of transitions that can be drawn")
                .isPositive();
        ReplayBatch drawn = ReplayBatch.allocate(task, rows);
        memory.sample(random, drawn);
        for (float weight : drawn.weights().floats()) {
            assertThat(weight > 0 && Float.isFinite(weight))
                    .as("the weight %s is positive and finite", weight)
                    .isTrue();
        }
        return IntStream.range(0, rows).mapToObj(row -> Row.of(drawn, row)).toList();
    }

    private void start(int copy) {
        Tensor observations = batch.observations();
        int frame = observations.rowSize() / task.history();
        int offset = copy * observations.rowSize();
        for (int i = 0; i < observations.rowSize(); i++) {
            set(observations, offset + i, i < frame ? random.nextInt(200) : (int) observations.get(offset + i - frame));
        }
    }

    private void step(int copy) {
        int size = batch.observations().rowSize();
        int frame = size / task.history();
        for (int i = 0; i < size; i++) {
            int value =
                    i + frame < size ? (int) batch.observations().get(copy * size + i + frame) : random.nextInt(200);
            set(batch.nextObservations(), copy * size + i, value);
        }
        set(batch.actions(), copy * batch.actions().rowSize(), serial);
        Tensor masks = batch.nextMasks();
        for (int i = 1; masks != null && i < masks.rowSize(); i++) {
            set(masks, copy * masks.rowSize() + i, random.nextInt(2));
        }
        batch.rewards()[copy] = random.nextInt(9) - 4;
        batch.terminated()[copy] = random.nextDouble() < endChance;
        batch.truncated()[copy] = random.nextDouble() < endChance;
        Row row = new Row(
                serial++,
                values(batch.observations(), copy),
                batch.rewards()[copy],
                0,
                values(batch.nextObservations(), copy),
                values(masks, copy));
        played.get(copy).add(new Played(row, batch.terminated()[copy], batch.ended(copy)));
    }

    private static void set(Tensor tensor, int index, int value) {
        switch (tensor.type()) {
            case FLOAT -> tensor.floats()[index] = value;
            case INT -> tensor.ints()[index] = value;
            case BYTE -> tensor.bytes()[index] = (byte) value;
        }
    }

    private static List<Double> values(@Nullable Tensor tensor, int row) {
        return tensor == null
                ? List.of()
                : IntStream.range(0, tensor.rowSize())
                        .mapToObj(i -> tensor.get(row * tensor.rowSize() + i))
                        .toList();
    }
}
