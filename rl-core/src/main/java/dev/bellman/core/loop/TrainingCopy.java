package dev.bellman.core.loop;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Step;
import dev.bellman.api.tensor.DataType;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.Scenario;
import dev.bellman.core.event.Episode;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One environment copy in training. It plays episode after episode, each seeded by the run's seed, the copy and its
 * number. That is what lets it restore any deterministic environment: it replays the actions of the episode under way.
 */
final class TrainingCopy {
    private final Environment<Object, Object> environment;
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

    @SuppressWarnings("unchecked") // The copy passes only values of the environment's own spaces.
    TrainingCopy(
            Configuration configuration,
            Environment<?, ?> environment,
            Preprocessing preprocessing,
            Task task,
            Transitions batch,
            int index) {
        this.environment = (Environment<Object, Object>) environment;
        this.scenario = configuration.scenario();
        this.lane = new Lane(
                environment,
                preprocessing,
                task,
                batch,
                index,
                configuration.stepLimit().orElse(Integer.MAX_VALUE));
        this.batch = batch;
        this.index = index;
        this.seed = Rng.derive(Rng.derive(configuration.run().seed(), "training"), index);
        this.savesItself = environment instanceof Stateful;
    }

    void start() {
        try {
            actionCount = 0;
            observation = lane.start(Rng.derive(seed, episode));
        } catch (RuntimeException | LinkageError e) {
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
        } catch (RuntimeException | LinkageError e) {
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
        lane.teach();
        Episode ended = finished;
        finished = null;
        return ended;
    }

    /** Returns false if a restored environment did not come back to where it was. */
    boolean sync(State state) {
        episode = state.sync("episode", episode);
        state.sync("lane", lane);
        if (savesItself) {
            state.sync("environment", (Stateful) environment);
            return true;
        }
        actionCount = state.sync("action_count", actionCount);
        if (actionCount > actionBits.length) {
            actionBits = new int[actionCount];
        }
        state.sync("actions", MemorySegment.ofArray(actionBits).asSlice(0, (long) Integer.BYTES * actionCount));
        int expected = state.sync("observation_hash", hash(observation));
        if (!state.restoring()) {
            return true;
        }
        try {
            return replay() && hash(observation) == expected;
        } catch (RuntimeException | LinkageError e) {
            throw failure("in the replay", e);
        }
    }

    /** Gives up an episode that could not be restored. */
    void abandon() {
        episode++;
        start();
        lane.advance();
    }

    private boolean replay() {
        observation = environment.reset(Rng.derive(seed, episode));
        int width = batch.actions().rowSize();
        for (int at = 0; at < actionCount; at += width) {
            Object action = logged(at, width);
            if (environment instanceof Masked masked && !masked.isLegal((Integer) action)) {
                return false;
            }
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
        return scenario.choice().plugin().failure(when + " of episode " + (episode + 1) + " in copy " + index, cause);
    }
}
