package dev.bellman.nn;

import dev.bellman.api.RunningMoments;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;

/**
 * The running mean and deviation by which a {@link Trunk} standardises vectors. The graph reads them from variables, so
 * memories hold raw observations, and a saved or exported policy carries the statistics that it was trained with.
 */
public final class ObservationStatistics implements Stateful {
    /** In deviations: what an element that has hardly varied so far can do to the network. */
    private static final double LIMIT = 10;

    private final NetworkBackend backend;
    private final RunningMoments moments;
    private final float[] row;
    private long published;

    ObservationStatistics(int size, NetworkBackend backend) {
        this.backend = backend;
        moments = new RunningMoments(size);
        row = new float[size];
    }

    static Node standardize(Node rows) {
        int batch = rows.dim(0);
        int size = rows.dim(1);
        return rows.minus(mean(size).read().repeatRows(batch))
                .times(scale(size).read().repeatRows(batch))
                .clip(-LIMIT, LIMIT);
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
            moments.add(row, 0);
        }
    }

    /**
     * Lets the networks see the statistics, if these rest on a hundredth more data than they did last time. Call it before
     * each round of updates, and not from {@link dev.bellman.api.agent.Learner#publish}: a run must not depend on when it is evaluated.
     */
    public void refresh() {
        if (moments.count() <= published + published / 100) {
            return;
        }
        published = moments.count();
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
        published = state.sync("published", published);
    }

    private static Variable mean(int size) {
        return new Variable("observations/mean", Shape.of(size));
    }

    private static Variable scale(int size) {
        return new Variable("observations/scale", Shape.of(size));
    }
}
