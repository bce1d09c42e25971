package dev.bellman.core.loop;

import dev.bellman.api.State;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Listener;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** Drives an agent through the environment's copies: act, step while it learns, observe. */
final class Interaction implements Drive {
    private final Agent agent;
    private final Listener listener;
    private final Consumer<Episode> episodes;
    private final long lastStep;
    private final Transitions batch;
    private final Environments environments;
    private final TrainingCopy[] copies;
    private final IntConsumer stepCopy = this::stepCopy;
    private final Runnable learn;
    private long steps;

    Interaction(
            Configuration configuration,
            Task task,
            Agent agent,
            Preprocessing preprocessing,
            Listener listener,
            Consumer<Episode> episodes) {
        this.agent = agent;
        this.listener = listener;
        this.episodes = episodes;
        this.learn = agent::learn;
        this.lastStep = configuration.run().lastStep();
        this.batch = Transitions.allocate(task);
        this.environments = new Environments(
                configuration.scenario(), task.copies(), configuration.run().threadCount());
        this.copies = new TrainingCopy[task.copies()];
        try {
            Arrays.setAll(
                    copies, i -> new TrainingCopy(configuration, environments.get(i), preprocessing, task, batch, i));
            environments.crew().run(i -> copies[i].start(), () -> {});
            advanceCopies();
        } catch (RuntimeException e) {
            environments.close();
            throw e;
        }
    }

    @Override
    public void advance() {
        agent.act(batch.observations(), batch.masks(), batch.actions());
        steps += copies.length;
        environments.crew().run(stepCopy, learn);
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
    public void sync(State state) {
        steps = state.sync("steps", steps);
        state.sync("observations", batch.observations());
        Tensor masks = batch.masks();
        if (masks != null) {
            state.sync("masks", masks);
        }
        int lost = 0;
        for (int i = 0; i < copies.length; i++) {
            if (!copies[i].sync(state.child(Integer.toString(i)))) {
                copies[i].abandon();
                lost++;
            }
        }
        if (lost > 0) {
            listener.notice(
                    "The environment did not repeat its episode from the same seed and actions, so " + lost
                            + " of its copies start a new one and this run will differ from an unbroken one. rl check finds the cause.");
        }
    }

    @Override
    public void close() {
        environments.close();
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
