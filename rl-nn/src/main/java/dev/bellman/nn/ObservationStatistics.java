package dev.bellman.nn;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.space.RecordLayout;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Normalizer normalisers} by which a {@link Trunk} standardises vectors, or a record's numbers and those of each of its
 * lists. The graph reads their statistics from variables, so memories hold raw observations, and a saved or exported policy carries
 * the statistics that it was trained with.
 */
public final class ObservationStatistics implements Stateful {
    private static final String NAME = "observations";

    /** The numbers that lead each row, or each element of a list. */
    private final class Numbers implements Stateful {
        private final String name;
        private final Normalizer normalizer;
        private final float[] vector;
        private boolean changed;
        private boolean inherited;

        Numbers(String name, int size) {
            this.name = name;
            normalizer = new Normalizer(size);
            vector = new float[size];
        }

        void add(Tensor observations, int offset) {
            // The weights of a policy that the run started from fit only the statistics that came with them.
            inherited = inherited
                    || (normalizer.count() == 0
                            && backend.read(variable(name, "scale", vector.length))
                                            .floats()[0]
                                    != 0);
            if (inherited) {
                return;
            }
            if (observations.type() == DataType.FLOAT) {
                changed |= normalizer.add(
                        observations.floats(), offset, observations.shape().dim(0));
                return;
            }
            for (int i = 0; i < vector.length; i++) {
                vector[i] = (float) observations.get(offset + i);
            }
            changed |= normalizer.add(vector, 0, observations.shape().dim(0));
        }

        void refresh() {
            if (changed) {
                changed = false;
                normalizer.refresh();
                backend.write(variable(name, "mean", vector.length), normalizer.means());
                backend.write(variable(name, "scale", vector.length), normalizer.scales());
            }
        }

        @Override
        public void sync(State state) {
            normalizer.sync(state);
            changed = state.format() == 1 ? normalizer.count() > 0 : state.sync("changed", changed);
        }
    }

    private final NetworkBackend backend;
    private final Numbers rows;
    private final List<RecordLayout.ListLayout> lists;
    private final List<Numbers> elements;

    /** Of the first {@code size} numbers of each row, and of these lists. */
    ObservationStatistics(int size, List<RecordLayout.ListLayout> lists, NetworkBackend backend) {
        this.backend = backend;
        this.lists = lists.stream().filter(list -> list.element().numbers() > 0).toList();
        rows = new Numbers(NAME, size);
        elements = this.lists.stream()
                .map(list -> new Numbers(name(list), list.element().numbers()))
                .toList();
    }

    static Node standardize(Node rows, NetworkSettings.Tails tails) {
        return standardize(NAME, rows, tails);
    }

    static Node standardize(RecordLayout.ListLayout list, Node elements, NetworkSettings.Tails tails) {
        return standardize(name(list), elements, tails);
    }

    /** Counts a batch of raw observations. */
    public void add(Tensor observations) {
        add(observations, null);
    }

    /** Counts the observations of a round's rows that are not idle. */
    public void add(Transitions step) {
        add(step.observations(), step.idle());
    }

    private void add(Tensor observations, boolean @Nullable [] idle) {
        for (int row = 0; rows.vector.length > 0 && row < observations.shape().dim(0); row++) {
            if (idle != null && idle[row]) {
                continue;
            }
            int start = row * observations.rowSize();
            rows.add(observations, start);
            for (int i = 0; i < lists.size(); i++) {
                RecordLayout.ListLayout list = lists.get(i);
                for (int element = 0; element < observations.floats()[start + list.countOffset()]; element++) {
                    elements.get(i)
                            .add(
                                    observations,
                                    start
                                            + list.offset()
                                            + element * list.element().width());
                }
            }
        }
    }

    /**
     * Lets the networks see the statistics, if these have changed. Call it before each round of updates, and not from
     * {@link dev.bellman.api.agent.Learner#publish}: a run must not depend on when it is evaluated.
     */
    public void refresh() {
        rows.refresh();
        elements.forEach(Numbers::refresh);
    }

    @Override
    public void sync(State state) {
        rows.sync(state);
        elements.forEach(numbers -> state.sync(numbers.name, numbers));
    }

    private static Node standardize(String name, Node rows, NetworkSettings.Tails tails) {
        return Normalizer.standardize(
                rows,
                variable(name, "mean", rows.dim(1)).read(),
                variable(name, "scale", rows.dim(1)).read(),
                tails);
    }

    private static String name(RecordLayout.ListLayout list) {
        return NAME + "/" + list.path();
    }

    private static Variable variable(String name, String statistic, int size) {
        return new Variable(name + "/" + statistic, Shape.of(size));
    }
}
