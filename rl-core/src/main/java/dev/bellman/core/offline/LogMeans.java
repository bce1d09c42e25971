package dev.bellman.core.offline;

import dev.bellman.api.agent.Dataset;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.PolicyLearning;
import dev.bellman.nn.SizedGraphs;
import java.util.List;
import java.util.function.BiFunction;

/** Averages figures of single decisions over a log. */
final class LogMeans {
    private static final int MOST_ROWS = 1 << 16;

    private record Sized(Routine routine, List<Node> figures) {}

    private final Batch batch;
    private final SizedGraphs<Sized> sizes;

    /** {@code figures} states nodes {@code [batch]} from the raw observations, and from inputs that it makes on {@code batch}. */
    LogMeans(NetworkBackend backend, Task task, Batch batch, BiFunction<Node, Inputs, List<Node>> figures) {
        this.batch = batch;
        sizes = SizedGraphs.of(task.observations(), batch.rows(), (observations, inputs) -> {
            List<Node> outputs = figures.apply(observations, inputs);
            return new Sized(inputs.compile(backend, new Graph(outputs, List.of())), outputs);
        });
    }

    /** The mean of each figure, over decisions that are spread evenly if the log is long. */
    double[] over(Dataset log) {
        double[] means = new double[sizes.first().figures().size()];
        int count = (int) Math.min(log.size(), MOST_ROWS);
        for (int from = 0; from < count; from += batch.rows()) {
            int filled = log.spread(from, count, 1, batch);
            Sized sized = sizes.load(batch.tensor(Columns.OBSERVATIONS));
            sized.routine().run();
            for (int i = 0; i < means.length; i++) {
                means[i] += PolicyLearning.mean(
                                sized.routine().result(sized.figures().get(i)).floats(), filled)
                        * filled
                        / count;
            }
        }
        return means;
    }
}
