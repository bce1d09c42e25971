package dev.bellman.nn;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;

/**
 * The {@link RobustMoments mean and deviation} by which a {@link Trunk} standardises vectors. The graph reads them from variables, so
 * memories hold raw observations, and a saved or exported policy carries the statistics that it was trained with.
 */
public final class ObservationStatistics implements Stateful {
    /** In deviations: what an element that has hardly varied so far can do to the network. */
    private static final double LIMIT = 10;

    /** The deviations beyond which a value grows as its logarithm. */
    private static final double KNEE = 3;

    private final NetworkBackend backend;
    private final RobustMoments moments;
    private final float[] row;
    private boolean changed;

    ObservationStatistics(int size, NetworkBackend backend) {
        this.backend = backend;
        moments = new RobustMoments(size);
        row = new float[size];
    }

    static Node standardize(Node rows, NetworkSettings.Tails tails) {
        int batch = rows.dim(0);
        int size = rows.dim(1);
        Node scores = rows.minus(mean(size).read().repeatRows(batch))
                .times(scale(size).read().repeatRows(batch));
        return switch (tails) {
            case CLIP -> scores.clip(-LIMIT, LIMIT);
            case LOG -> {
                Node logs = scores.abs()
                        .minus(KNEE - 1)
                        .clip(1, StrictMath.exp(LIMIT - KNEE))
                        .log();
                yield scores.clip(-KNEE, KNEE).times(logs.times(1 / KNEE).plus(1));
            }
        };
    }

    /** Counts a batch of raw observations. */
    public void add(Tensor observations) {
        if (row.length == 0) {
            return;
        }
        for (int offset = 0; offset < observations.shape().size(); offset += row.length) {
            for (int i = 0; i < row.length; i++) {
                row[i] = (float) observations.get(offset + i);
            }
            changed |= moments.add(row, 0, observations.shape().dim(0));
        }
    }

    /**
     * Lets the networks see the statistics, if these have changed. Call it before
     * each round of updates, and not from {@link dev.bellman.api.agent.Learner#publish}: a run must not depend on when it is evaluated.
     */
    public void refresh() {
        if (!changed) {
            return;
        }
        changed = false;
        Tensor means = Tensor.zeros(DataType.FLOAT, Shape.of(row.length));
        Tensor scales = means.copy();
        for (int i = 0; i < row.length; i++) {
            means.floats()[i] = (float) moments.mean(i);
            scales.floats()[i] = (float) moments.inverseDeviation(i);
        }
        backend.write(mean(row.length), means);
        backend.write(scale(row.length), scales);
    }

    @Override
    public void sync(State state) {
        state.sync("moments", moments);
        changed = state.format() == 1 ? moments.count() > 0 : state.sync("changed", changed);
    }

    private static Variable mean(int size) {
        return new Variable("observations/mean", Shape.of(size));
    }

    private static Variable scale(int size) {
        return new Variable("observations/scale", Shape.of(size));
    }
}
