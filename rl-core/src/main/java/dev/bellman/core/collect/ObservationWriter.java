package dev.bellman.core.collect;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Stateful;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.chain.ObservationStream;
import dev.bellman.core.chain.Preprocessing;
import java.util.stream.Stream;

/**
 * Preprocesses each row's observations into a batch. Where the chain ends in a history, it stacks the frames in the batch itself,
 * which saves two copies of every stack.
 */
final class ObservationWriter {
    private final Space<Object> rawSpace;
    private final Tensor raw;
    private final Preprocessing chain;
    private final ObservationStream[] streams;
    private final boolean hidesFaults;
    private final boolean learns;
    private final int frames;
    private final int states;
    private final boolean shapesRewards;
    private final Shape framesShape;

    @SuppressWarnings("unchecked") // It is given only the environment's own observations.
    ObservationWriter(Space<?> rawSpace, Tensor raw, Preprocessing chain) {
        int rows = raw.shape().dim(0);
        this.raw = raw;
        this.rawSpace = (Space<Object>) rawSpace;
        this.chain = chain;
        Preprocessing used = chain.beforeHistory().orElse(chain);
        frames = chain.beforeHistory().isPresent() ? chain.history() : 1;
        framesShape = used.outputSpace().shape().prepend(rows * frames);
        streams = Stream.generate(used::newStream).limit(rows).toArray(ObservationStream[]::new);
        hidesFaults = !used.keepsObservations() && rawSpace.type() == DataType.FLOAT;
        learns = chain.learns();
        shapesRewards = !chain.stages().isEmpty();
        states = chain.stages().isEmpty() && rawSpace instanceof Discrete(int count) ? count : 0;
    }

    float reward(double reward) {
        return shapesRewards || !Float.isFinite((float) reward) ? chain.reward(reward) : (float) reward;
    }

    /** Writes the first observation of an episode. */
    void first(Object observation, Tensor target, int row) {
        streams[row].reset();
        Tensor pieces = frames == 1 ? target : target.reshape(framesShape);
        write(observation, row, pieces, row * frames);
        for (int frame = 1; frame < frames; frame++) {
            pieces.setRow(row * frames + frame, pieces, row * frames);
        }
    }

    /** Writes the observation that follows the one in {@code previous}. */
    void next(StepBatch steps, Tensor previous, Tensor target, int row) {
        // An index that no stage changes needs no boxing, which would take a tenth of a tabular step.
        int index = states == 0 ? -1 : raw.ints()[row];
        if (index >= 0 && index < states) {
            target.ints()[row] = index;
            return;
        }
        Object observation = steps.observation(row);
        if (frames == 1) {
            write(observation, row, target, row);
            return;
        }
        Tensor pieces = target.reshape(framesShape);
        pieces.setRows(row * frames, previous.reshape(framesShape), row * frames + 1, frames - 1);
        write(observation, row, pieces, (row + 1) * frames - 1);
    }

    boolean learns() {
        return learns;
    }

    void teach(int row) {
        streams[row].teach();
    }

    Stateful state(int row) {
        return streams[row];
    }

    private void write(Object observation, int row, Tensor target, int targetRow) {
        if (hidesFaults) {
            // A preprocessor might hide a number that is not finite, and learn from it.
            requireValid(observation, row);
        }
        try {
            streams[row].write(observation, target, targetRow);
        } catch (RuntimeException e) {
            requireValid(observation, row);
            throw e;
        }
    }

    private void requireValid(Object observation, int row) {
        try {
            rawSpace.write(observation, raw, row);
        } catch (RuntimeException e) {
            throw new BellmanException("the observation is not valid: " + e.getMessage(), e);
        }
    }
}
