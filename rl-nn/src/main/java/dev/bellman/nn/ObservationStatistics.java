package dev.bellman.nn;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;

/**
 * The {@link Normalizer} by which a {@link Trunk} standardises vectors. The graph reads its statistics from variables, so
 * memories hold raw observations, and a saved or exported policy carries the statistics that it was trained with.
 */
public final class ObservationStatistics implements Stateful {

    private final NetworkBackend backend;
    private final Normalizer normalizer;
    private final float[] row;
    private boolean changed;

    ObservationStatistics(int size, NetworkBackend backend) {
        this.backend = backend;
        normalizer = new Normalizer(size);
        row = new float[size];
    }

    static Node standardize(Node rows, NetworkSettings.Tails tails) {
        return Normalizer.standardize(
                rows, mean(rows.dim(1)).read(), scale(rows.dim(1)).read(), tails);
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
            changed |= normalizer.add(row, 0, observations.shape().dim(0));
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
        normalizer.refresh();
        backend.write(mean(row.length), normalizer.means());
        backend.write(scale(row.length), normalizer.scales());
    }

    @Override
    public void sync(State state) {
        normalizer.sync(state);
        changed = state.format() == 1 ? normalizer.count() > 0 : state.sync("changed", changed);
    }

    private static Variable mean(int size) {
        return new Variable("observations/mean", Shape.of(size));
    }

    private static Variable scale(int size) {
        return new Variable("observations/scale", Shape.of(size));
    }
}
