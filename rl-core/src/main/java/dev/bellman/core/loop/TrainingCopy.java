package dev.bellman.core.loop;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Step;
import dev.bellman.api.tensor.DataType;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.ExtraSteps;
import dev.bellman.core.config.Scenario;
import dev.bellman.core.event.Episode;
import dev.bellman.core.store.Snapshot;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One environment copy in training. It plays episode after episode, each seeded by the run's seed, the copy and its
 * number. That is what lets it restore any deterministic environment: it replays the actions of the episode under way.
 */
final class TrainingCopy {
    private static final int LONGEST_CHEAP_REPLAY = 10_000;

    private final Environment<Object, Object> environment;
    private final Culprit culprit;
    private final Scenario scenario;
    private final Lane lane;
    private final Transitions batch;
    private final int index;
    private final long seed;
    private final boolean savesItself;

    private long episode;
    private int[] actionBits = new int[16];
    private int actionCount;
    private Object observation = 0;
    private @Nullable Episode finished;
    /** While the environment is elsewhere than in its episode: brings it back, and says whether that worked. */
    private @Nullable BooleanSupplier wayBack;

    @SuppressWarnings("unchecked") // The copy passes only values of the environment's own spaces.
    TrainingCopy(
            Configuration configuration, Environment<?, ?> environment, Parts parts, Transitions batch, int index) {
        this.environment = (Environment<Object, Object>) environment;
        this.scenario = configuration.scenario();
        this.lane = new Lane(
                environment,
                parts.model().preprocessing(),
                parts.task(),
                batch,
                index,
                configuration.stepLimit().orElse(Integer.MAX_VALUE));
        this.culprit = new Culprit(parts.model(), Optional.empty());
        this.batch = batch;
        this.index = index;
        this.seed = Rng.derive(Rng.derive(configuration.run().seed(), "training"), index);
        this.savesItself = environment instanceof Stateful;
    }

    void start() {
        try {
            actionCount = 0;
            observation = lane.start(Rng.derive(seed, episode));
        } catch (Throwable e) {
            throw failure("at the reset", e);
        }
    }

    /** Takes the agent's action, and starts the next episode if this one ends at the run's {@code steps}. */
    void step(long steps) {
        Object action = lane.action();
        if (!savesItself) {
            log(action);
        }
        try {
            observation = lane.step(action).observation();
        } catch (Throwable e) {
            throw failure("at step " + (lane.length() + 1), e);
        }
        if (!lane.isPlaying()) {
            finished = lane.episode(steps);
            episode++;
            start();
        }
    }

    /** Moves on to the next step, and returns the episode that the last one finished, if it did. */
    @Nullable
    Episode advance() {
        lane.advance();
        try {
            lane.teach();
        } catch (Throwable e) {
            throw failure("at step " + lane.length(), e);
        }
        Episode ended = finished;
        finished = null;
        return ended;
    }

    Environment<?, ?> environment() {
        return environment;
    }

    /** Whether the episode is cheap to come back to. {@code repeats} is false once a replay has gone astray. */
    boolean canLend(boolean repeats) {
        return savesItself || lane.length() <= (repeats ? LONGEST_CHEAP_REPLAY : 0);
    }

    /** Notes where the episode is, so that the environment may play others until {@link #resume}. */
    void suspend() {
        if (savesItself) {
            Snapshot saved = Snapshot.of(this::syncEnvironment);
            wayBack = () -> {
                saved.restore((Stateful) environment);
                return true;
            };
        } else {
            replayTo(hash(observation));
        }
    }

    /** After a restore, {@link #resume} must follow. */
    void sync(State state) {
        episode = state.sync("episode", episode);
        state.sync("lane", lane);
        if (savesItself) {
            syncEnvironment(state.child("environment"));
            return;
        }
        actionCount = state.sync("action_count", actionCount);
        if (actionCount > actionBits.length) {
            actionBits = new int[actionCount];
        }
        state.sync("actions", MemorySegment.ofArray(actionBits).asSlice(0, (long) Integer.BYTES * actionCount));
        int expected = state.sync("observation_hash", hash(observation));
        if (state.restoring()) {
            replayTo(expected);
        }
    }

    /** Comes back to a suspended or restored episode. Where that fails, it starts another and returns false. */
    boolean resume() {
        try {
            if (wayBack == null || wayBack.getAsBoolean()) {
                return true;
            }
        } catch (Throwable e) {
            throw failure("in the replay", e);
        } finally {
            wayBack = null;
        }
        episode++;
        start();
        lane.advance();
        return false;
    }

    private void syncEnvironment(State state) {
        try {
            ((Stateful) environment).sync(state);
        } catch (Throwable e) {
            throw e instanceof BellmanException own ? own : failure("in sync at step " + lane.length(), e);
        }
    }

    private void replayTo(int observationHash) {
        wayBack = () -> replay() && hash(observation) == observationHash;
    }

    private boolean replay() {
        observation = environment.reset(Rng.derive(seed, episode));
        int width = batch.actions().rowSize();
        for (int at = 0; at < actionCount; at += width) {
            Object action = logged(at, width);
            if (environment instanceof Masked masked && !masked.isLegal((Integer) action)) {
                return false;
            }
            scenario.environments().extraSteps().add(ExtraSteps.Purpose.REPLAY, 1);
            Step<Object> step = environment.step(action);
            observation = step.observation();
            if (step.ended()) {
                return false;
            }
        }
        return true;
    }

    private void log(Object action) {
        int width = batch.actions().rowSize();
        if (actionCount + width > actionBits.length) {
            actionBits = Arrays.copyOf(actionBits, Math.multiplyExact(2, actionCount + width));
        }
        if (action instanceof float[] floats) {
            for (float value : floats) {
                actionBits[actionCount++] = Float.floatToRawIntBits(value);
            }
        } else {
            actionBits[actionCount++] = (Integer) action;
        }
    }

    private Object logged(int at, int width) {
        if (batch.actions().type() == DataType.INT) {
            return actionBits[at];
        }
        float[] action = new float[width];
        for (int i = 0; i < width; i++) {
            action[i] = Float.intBitsToFloat(actionBits[at + i]);
        }
        return action;
    }

    private static int hash(Object observation) {
        return Arrays.deepHashCode(new Object[] {observation});
    }

    private BellmanException failure(String when, Throwable cause) {
        return culprit.failure(scenario.choice(), when + " of episode " + (episode + 1) + " in copy " + index, cause);
    }
}
