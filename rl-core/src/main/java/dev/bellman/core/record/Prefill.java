package dev.bellman.core.record;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.loop.LearnerState;
import dev.bellman.core.record.Recording.Row;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Fills a replay memory from a recording, by playing it through the run's preprocessors, which learn from it as they would
 * from play. A row that the next one does not continue counts as truncated, as does the last.
 */
public final class Prefill {
    private final Space<Object> observations;
    private final Task task;
    private final Consumer<Transitions> sink;
    private final Collector collector;
    // Whether a row ends its episode shows only in the next.
    private @Nullable Row held;

    @SuppressWarnings("unchecked") // Observations are read as values of this space.
    private Prefill(Spaces spaces, Preprocessing preprocessing, Task task, Consumer<Transitions> sink) {
        this.sink = sink;
        this.task = task;
        observations = (Space<Object>) spaces.observations();
        collector = new Collector(spaces, preprocessing, task.withCopies(1), Integer.MAX_VALUE);
    }

    /** Adds the rows of the file that the setting {@code prefill} names, if it names one. */
    public static void apply(AgentConfig agentConfig, LearnerState learning) {
        agentConfig.run().prefill().ifPresent(file -> {
            ReplayMemory memory = learning.memory()
                    .orElseThrow(() -> new InvalidInputException("prefill needs a replay memory to fill, and "
                            + agentConfig.algorithm().id() + " uses none with these settings"));
            fill(file, agentConfig.spaces(), learning.model().preprocessing(), learning.task(), step -> {
                ((Agent) learning.learner()).observeRecorded(step);
                memory.add(step, 0);
            });
        });
    }

    static void fill(Path file, Spaces spaces, Preprocessing preprocessing, Task task, Consumer<Transitions> sink) {
        Prefill prefill = new Prefill(spaces, preprocessing, task, sink);
        Recording.read(file, spaces, prefill::accept);
        prefill.accept(null);
    }

    private void accept(@Nullable Row next) {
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
    private void allow(IntPredicate legal) {
        StepBatch steps = collector.steps();
        if (steps.masks() != null) {
            steps.setMask(0, legal::test);
        } else if (task.masked()) {
            ActionParts parts = task.parts().orElseThrow();
            Tensor action = parts.space().batch(1);
            steps.setConstraints(0, value -> {
                ((Space<Object>) parts.space()).write(value, action, 0);
                return legal.test(parts.index(action, 0));
            });
        }
    }

    private void play(Row row, boolean breaksOff) {
        StepBatch steps = collector.steps();
        if (!collector.isPlaying(0)) {
            steps.setObservation(0, row.observation());
            // A memory keeps only the masks of next observations.
            allow(_ -> true);
            collector.begin(0);
            collector.teach(0);
        }
        collector.advance();
        collector.choose(0, row.action());
        steps.set(0, row.step());
        steps.truncated()[0] |= breaksOff;
        allow(action -> row.nextMask().length == 0 || row.nextMask()[action] != 0);
        collector.record(0);
        collector.teach(0);
        sink.accept(collector.transitions());
    }
}
