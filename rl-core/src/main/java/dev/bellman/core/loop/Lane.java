package dev.bellman.core.loop;

import dev.bellman.api.BellmanException;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.chain.ObservationStream;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.event.Episode;
import dev.bellman.core.policy.ActionReader;
import dev.bellman.core.policy.MaskWriter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One environment at work in one row of a batch: it applies the step limit, keeps the score, preprocesses, and copies
 * everything into the batch. Lanes of one batch may work on different threads.
 */
public final class Lane implements Stateful {
    private final Environment<Object, Object> environment;
    private final ObservationStream stream;
    private final Space<Object> rawSpace;
    private final Tensor raw;
    private final boolean preprocessed;
    private final ActionReader actions;
    private final Transitions batch;
    private final int row;
    private final int stepLimit;

    // The start of a learning episode waits here while the agent still observes the end of the one before.
    private final Tensor opening;
    private final @Nullable Tensor openingMask;
    private boolean opens;

    private boolean playing;
    private boolean cut;
    private int length;
    private double score;

    @SuppressWarnings("unchecked") // The lane passes only values of the environment's own spaces.
    public Lane(
            Environment<?, ?> environment,
            Preprocessing preprocessing,
            Task task,
            Transitions batch,
            int row,
            int stepLimit) {
        this.environment = (Environment<Object, Object>) environment;
        this.stream = preprocessing.newStream();
        this.rawSpace = this.environment.observationSpace();
        this.raw = rawSpace.batch(1);
        this.preprocessed = !preprocessing.keepsObservations();
        this.actions = new ActionReader(task.actions());
        this.batch = batch;
        this.row = row;
        this.stepLimit = stepLimit;
        this.opening = task.observations().batch(1);
        this.openingMask = task.masks(1);
    }

    /** Starts an episode, which {@link #advance} then shows. Returns its first observation as the environment gave it. */
    public Object start(long seed) {
        length = 0;
        score = 0;
        Object observation = Objects.requireNonNull(environment.reset(seed), "reset returned null");
        open(observation);
        playing = true;
        return observation;
    }

    /** The action in this lane's row, as the environment takes it. */
    public Object action() {
        return actions.read(batch.actions(), batch.masks(), row);
    }

    /** Takes an action, and fills the rest of the row's transition. */
    public Step<Object> step(Object action) {
        if (!playing) {
            throw new IllegalStateException("The episode has ended; start another before the next step");
        }
        Step<Object> step = Objects.requireNonNull(environment.step(action), "step returned null");
        batch.rewards()[row] = stream.reward(step.reward());
        write(step.observation(), batch.nextObservations(), row);
        writeMask(step.ended(), batch.nextMasks(), row);
        score += step.reward();
        boolean truncated = ++length >= stepLimit || step.truncated();
        batch.terminated()[row] = step.terminated() || step.lifeLost();
        batch.truncated()[row] = truncated;
        playing = !step.terminated() && !truncated;
        cut = truncated && !step.terminated();
        if (playing && step.lifeLost()) {
            open(step.observation());
        }
        return step;
    }

    /** Makes the row show what the agent acts on next. */
    public void advance() {
        batch.observations().setRow(row, opens ? opening : batch.nextObservations(), opens ? 0 : row);
        Tensor masks = batch.masks();
        if (masks != null) {
            masks.setRow(row, Objects.requireNonNull(opens ? openingMask : batch.nextMasks()), opens ? 0 : row);
        }
        opens = false;
    }

    /** Lets the preprocessors learn from the latest observation. */
    public void teach() {
        stream.teach();
    }

    public boolean isPlaying() {
        return playing;
    }

    /** The steps taken in this episode. */
    public int length() {
        return length;
    }

    /** The episode so far, as of the run's {@code steps}. */
    public Episode episode(long steps) {
        return new Episode(steps, row, score, length, cut);
    }

    /** The state after an {@link #advance}, but for the environment's own and the batch's. */
    @Override
    public void sync(State state) {
        length = state.sync("length", length);
        score = state.sync("score", score);
        state.sync("filters", stream);
        playing = true;
        opens = false;
    }

    private void open(Object observation) {
        stream.reset();
        write(observation, opening, 0);
        writeMask(false, openingMask, 0);
        opens = true;
    }

    private void write(Object observation, Tensor target, int targetRow) {
        if (preprocessed && observation instanceof float[]) {
            // A preprocessor might hide a number that is not finite, and learn from it.
            requireValid(observation);
        }
        try {
            stream.write(observation, target, targetRow);
        } catch (RuntimeException e) {
            requireValid(observation);
            throw e;
        }
    }

    private void requireValid(Object observation) {
        try {
            rawSpace.write(Objects.requireNonNull(observation, "it is null"), raw, 0);
        } catch (RuntimeException e) {
            throw new BellmanException("the observation is not valid: " + e.getMessage(), e);
        }
    }

    private void writeMask(boolean ended, @Nullable Tensor masks, int maskRow) {
        if (masks != null) {
            MaskWriter.write((Masked) environment, ended, masks, maskRow);
        }
    }
}
