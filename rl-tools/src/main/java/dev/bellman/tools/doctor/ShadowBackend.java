package dev.bellman.tools.doctor;

import dev.bellman.api.BellmanException;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Tensor;
import java.util.DoubleSummaryStatistics;
import java.util.List;

/** Answers as its leader does, and meanwhile has a follower make the same first updates. Its owner closes both. */
final class ShadowBackend implements NetworkBackend {
    private final NetworkBackend leader;
    private final NetworkBackend follower;
    private final DoubleSummaryStatistics losses = new DoubleSummaryStatistics();
    private double variableGap;
    private double lossGap;

    ShadowBackend(NetworkBackend leader, NetworkBackend follower) {
        this.leader = leader;
        this.follower = follower;
    }

    boolean finished() {
        return losses.getCount() >= Agreement.UPDATES;
    }

    Agreement agreement() {
        if (!finished()) {
            throw new BellmanException(
                    "The run ended after " + losses.getCount() + " optimizer steps, too few to compare");
        }
        return new Agreement(variableGap, lossGap / losses.getAverage());
    }

    @Override
    public Routine compile(Graph graph) {
        Routine leading = leader.compile(graph);
        if (graph.updates().isEmpty()) {
            return leading;
        }
        Routine following = follower.compile(graph);
        boolean optimizes = graph.updates().stream().anyMatch(update -> !(update instanceof Update.Assign));
        return new Routine() {
            @Override
            public void bind(Node input, Tensor tensor) {
                leading.bind(input, tensor);
                following.bind(input, tensor);
            }

            @Override
            public void run() {
                leading.run();
                if (!finished()) {
                    following.run();
                    if (optimizes) {
                        Node loss = graph.outputs().getFirst();
                        compare(
                                leading.result(loss).get(0),
                                following.result(loss).get(0));
                    }
                }
            }

            @Override
            public Tensor result(Node output) {
                return leading.result(output);
            }
        };
    }

    @Override
    public Tensor read(Variable variable) {
        return leader.read(variable);
    }

    @Override
    public void write(Variable variable, Tensor value) {
        leader.write(variable, value);
        follower.write(variable, value);
    }

    @Override
    public List<Variable> variables() {
        return leader.variables();
    }

    @Override
    public String device() {
        return leader.device() + " and " + follower.device();
    }

    @Override
    public void close() {}

    private void compare(double leadingLoss, double followingLoss) {
        if (losses.getCount() == 0) {
            for (Variable variable : leader.variables()) {
                float[] expected = leader.read(variable).floats();
                float[] actual = follower.read(variable).floats();
                for (int i = 0; i < expected.length; i++) {
                    variableGap = Math.max(
                            variableGap, Math.abs(actual[i] - expected[i]) / Math.max(1, Math.abs(expected[i])));
                }
            }
        }
        losses.accept(Math.abs(leadingLoss));
        lossGap = Math.max(lossGap, Math.abs(leadingLoss - followingLoss));
    }
}
