package dev.bellman.core.loop;

import dev.bellman.api.State;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.EnvironmentPool;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.RunInterruptedException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** Drives an agent through the environment's copies: act, step while it learns, observe. */
final class Interaction implements Drive {
    private final Agent agent;
    private final Listener listener;
    private final Consumer<Episode> episodes;
    private final long lastStep;
    private final Transitions batch;
    private final EnvironmentPool pool;
    private final Crew crew;
    private final Supplier<List<String>> changes;
    private final TrainingCopy[] copies;
    private final IntConsumer stepCopy = this::stepCopy;
    private final Runnable learn;
    private long steps;
    private boolean repeats = true;
    private boolean closed;

    /** {@code changes} are those to the environment's settings since a state that is being restored was stored. */
    Interaction(
            Configuration configuration,
            Parts parts,
            Listener listener,
            Consumer<Episode> episodes,
            Supplier<List<String>> changes) {
        Task task = parts.task();
        this.agent = (Agent) parts.learner();
        this.listener = listener;
        this.episodes = episodes;
        this.changes = changes;
        this.learn = agent::learn;
        this.lastStep = configuration.run().lastStep();
        this.batch = Transitions.allocate(task);
        this.pool = configuration.environments();
        this.copies = new TrainingCopy[task.copies()];
        Arrays.setAll(copies, i -> new TrainingCopy(configuration, pool.take(), parts, batch, i));
        this.crew = new Crew(copies.length, configuration.run().threadCount());
        try {
            crew.run(i -> copies[i].start(), () -> {});
            advanceCopies();
        } catch (RuntimeException e) {
            crew.close();
            throw e;
        }
    }

    @Override
    public void advance() {
        agent.act(batch.observations(), batch.masks(), batch.actions());
        steps += copies.length;
        crew.run(stepCopy, learn);
        agent.observe(batch);
        advanceCopies();
    }

    @Override
    public long steps() {
        return steps;
    }

    @Override
    public long lastStep() {
        return lastStep;
    }

    @Override
    public boolean isDone() {
        return steps >= lastStep;
    }

    @Override
    public boolean canLend() {
        return Arrays.stream(copies).anyMatch(copy -> copy.canLend(repeats));
    }

    @Override
    public void lend(int most, Runnable evaluation) {
        List<TrainingCopy> lent = canLend()
                ? Arrays.stream(copies)
                        .filter(copy -> copy.canLend(repeats))
                        .limit(most)
                        .toList()
                : List.of(copies[0]);
        for (TrainingCopy copy : lent) {
            copy.suspend();
            pool.giveBack(copy.environment());
        }
        try {
            evaluation.run();
        } catch (RunInterruptedException e) {
            // A checkpoint follows.
            reclaim(lent);
            throw e;
        }
        reclaim(lent);
    }

    @Override
    public void sync(State state) {
        steps = state.sync("steps", steps);
        state.sync("observations", batch.observations());
        Tensor masks = batch.masks();
        if (masks != null) {
            state.sync("masks", masks);
        }
        for (int i = 0; i < copies.length; i++) {
            copies[i].sync(state.child(Integer.toString(i)));
        }
        int lost = state.restoring() ? resumeEpisodes() : 0;
        if (lost > 0) {
            listener.notice(
                    changes.get().isEmpty()
                            ? "The environment did not repeat its episode from the same seed and actions, so " + lost
                                    + " of its copies start a new one and this run will differ from an unbroken one. Unless its code has changed, rl check finds the cause."
                            : "The episodes under way start anew, since " + String.join("; ", changes.get()) + ".");
        }
    }

    @Override
    public void close() {
        crew.close();
        if (!closed) {
            closed = true;
            Arrays.stream(copies).forEach(copy -> pool.giveBack(copy.environment()));
        }
    }

    private void reclaim(List<TrainingCopy> lent) {
        lent.forEach(copy -> pool.reclaim(copy.environment()));
        if (resumeEpisodes() > 0 && repeats) {
            repeats = false;
            listener.notice(
                    "The environment did not repeat its episode from the same seed and actions after an evaluation,"
                            + " so a new one starts. Evaluations now wait for an episode's end. rl check finds the cause.");
        }
    }

    /** Returns how many copies had to give up their episode. */
    private int resumeEpisodes() {
        AtomicInteger lost = new AtomicInteger();
        crew.run(i -> lost.addAndGet(copies[i].resume() ? 0 : 1), () -> {});
        return lost.get();
    }

    private void stepCopy(int copy) {
        copies[copy].step(steps);
    }

    private void advanceCopies() {
        for (TrainingCopy copy : copies) {
            Episode finished = copy.advance();
            if (finished != null) {
                episodes.accept(finished);
            }
        }
    }
}
