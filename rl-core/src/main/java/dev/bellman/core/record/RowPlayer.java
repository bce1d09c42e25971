package dev.bellman.core.record;

import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.config.Spaces;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plays a log's rows through a run's preprocessors, which learn from them as they would from play. A row that the next one does not continue
 * counts as truncated, as does the last.
 */
final class RowPlayer {
    /** Receives each row as an agent would see it, as a batch of one. */
    interface Sink {
        /** {@code ends} is false where only a life was lost. */
        void accept(Transitions step, Recording.Row row, boolean ends);
    }

    private final Space<Object> observations;
    private final Task task;
    private final Sink sink;
    private final Collector collector;
    // Whether a row ends its episode shows only in the next.
    private Recording.@Nullable Row held;

    @SuppressWarnings("unchecked") // Observations are read as values of this space.
    RowPlayer(Spaces spaces, Preprocessing preprocessing, Task task, Sink sink) {
        this.sink = sink;
        this.task = task;
        observations = (Space<Object>) spaces.observations();
        collector = new Collector(spaces, preprocessing, task.withCopies(1), Integer.MAX_VALUE);
    }

    /** Takes the next row, or null after the last. */
    void accept(Recording.@Nullable Row next) {
        if (held != null) {
            play(held, next == null || !same(held.step().observation(), next.observation()));
        }
        held = next;
    }

    private boolean same(Object one, Object other) {
        if (!(observations instanceof RecordSpace)) {
            return Objects.deepEquals(one, other);
        }
        Tensor both = observations.batch(2);
        observations.write(one, both, 0);
        observations.write(other, both, 1);
        return Arrays.equals(both.floats(), 0, both.rowSize(), both.floats(), both.rowSize(), 2 * both.rowSize());
    }

    /** Says which actions are legal, by their index among all. */
    @SuppressWarnings("unchecked") // It is asked about values of the action space.
    private void allow(byte[] mask) {
        StepBatch steps = collector.steps();
        if (steps.masks() != null) {
            steps.setMask(0, action -> mask.length == 0 || mask[action] != 0);
        } else if (task.masked()) {
            ActionParts parts = task.parts().orElseThrow();
            Tensor action = parts.space().batch(1);
            steps.setConstraints(
                    0,
                    mask.length == 0
                            ? null
                            : value -> {
                                ((Space<Object>) parts.space()).write(value, action, 0);
                                return mask[parts.index(action, 0)] != 0;
                            });
        }
    }

    private void play(Recording.Row row, boolean breaksOff) {
        StepBatch steps = collector.steps();
        if (!collector.isPlaying(0)) {
            steps.setObservation(0, row.observation());
            allow(row.mask());
            collector.begin(0);
            collector.teach(0);
        }
        collector.advance();
        collector.choose(0, row.action());
        if (task.actions() instanceof RecordSpace) {
            List<ActionParts.Part> parts = task.parts().orElseThrow().parts();
            IntStream.range(0, parts.size())
                    .filter(part -> !parts.get(part).isReal())
                    .forEach(part -> collector.fill(0, part));
        }
        steps.set(0, row.step());
        steps.truncated()[0] |= breaksOff;
        allow(row.nextMask());
        collector.record(0);
        collector.teach(0);
        sink.accept(collector.transitions(), row, !collector.isPlaying(0));
    }
}
