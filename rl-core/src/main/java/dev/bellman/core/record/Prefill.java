package dev.bellman.core.record;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.Step;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.space.Space;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.config.Recipe;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.loop.Lane;
import dev.bellman.core.loop.Parts;
import dev.bellman.core.loop.Relay;
import dev.bellman.core.record.Recording.Row;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Fills a replay memory from a recording, by playing it through the run's preprocessors, which learn from it as they would
 * from play. A row that the next one does not continue counts as truncated, as does the last.
 */
public final class Prefill {
    private final Task task;
    private final Consumer<Transitions> sink;
    private final Transitions batch;
    private final Relay relay;
    private final Lane lane;
    private byte @Nullable [] mask;
    // Whether a row ends its episode shows only in the next.
    private @Nullable Row held;

    private Prefill(Spaces spaces, Preprocessing preprocessing, Task task, Consumer<Transitions> sink) {
        this.task = task;
        this.sink = sink;
        batch = Transitions.allocate(task.withCopies(1));
        relay = new Relay(spaces, action -> mask == null || mask[action] != 0);
        lane = new Lane(relay, preprocessing, task, batch, 0, Integer.MAX_VALUE);
    }

    /** Adds the rows of the file that the setting {@code prefill} names, if it names one. */
    public static void apply(Recipe recipe, Parts parts) {
        recipe.run().prefill().ifPresent(file -> {
            ReplayMemory memory = parts.memory()
                    .orElseThrow(() -> new InvalidInputException("prefill needs a replay memory to fill, and "
                            + recipe.algorithm().id() + " uses none with these settings"));
            fill(file, recipe.spaces(), parts.model().preprocessing(), parts.task(), step -> {
                ((Agent) parts.learner()).observeRecorded(step);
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
            play(held, next == null || !Objects.deepEquals(held.step().observation(), next.observation()));
        }
        held = next;
    }

    @SuppressWarnings("unchecked") // The row's action was read as a value of this space.
    private void play(Row row, boolean breaksOff) {
        if (!lane.isPlaying()) {
            // A memory keeps only the masks of next observations.
            mask = null;
            relay.show(new Step<>(row.observation(), 0, false));
            lane.start(0);
            lane.teach();
        }
        lane.advance();
        Step<Object> step = row.step();
        relay.show(new Step<>(
                step.observation(), step.reward(), step.terminated(), step.truncated() || breaksOff, step.lifeLost()));
        mask = row.nextMask();
        ((Space<Object>) task.actions()).write(row.action(), batch.actions(), 0);
        lane.step(row.action());
        lane.teach();
        sink.accept(batch);
    }
}
