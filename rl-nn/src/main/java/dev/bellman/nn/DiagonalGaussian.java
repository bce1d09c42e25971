package dev.bellman.nn;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Node;
import dev.bellman.api.space.Box;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Independent normal distributions, in the action's own units. */
final class DiagonalGaussian implements Distribution {
    private final PolicyHead.Gaussian head;
    private final Box box;
    private final Node logDeviations;
    private final Tensor means;
    private final Tensor deviations;

    DiagonalGaussian(PolicyHead.Gaussian head, Box box) {
        this.head = head;
        this.box = box;
        logDeviations = head.deviation().log();
        means = Tensor.zeros(DataType.FLOAT, head.mean().shape());
        deviations = means.copy();
    }

    @Override
    public Node logProbability(Node actions) {
        return PolicyLearning.gaussianLogProbability(actions.flatten(), head.mean(), logDeviations);
    }

    @Override
    public Node entropy() {
        return PolicyLearning.gaussianEntropy(logDeviations);
    }

    @Override
    public Optional<Node> logBarrier() {
        return Optional.empty();
    }

    @Override
    public Optional<Node> excess() {
        return Optional.of(new ActionScale(box).excess(head.mean()).square().sum(1));
    }

    @Override
    public SequencedMap<String, Node> exported() {
        float[] low = new float[box.shape().size()];
        float[] high = new float[low.length];
        for (int i = 0; i < low.length; i++) {
            low[i] = Math.max(box.low(i), -Float.MAX_VALUE);
            high[i] = Math.min(box.high(i), Float.MAX_VALUE);
        }
        Node mean = head.mean();
        int rows = mean.dim(0);
        Node isNumber = mean.abs().greater(-1);
        Node action = isNumber.select(mean, mean.filled(0))
                .reshape(box.shape().prepend(rows))
                .max(Node.constant(Tensor.ofFloats(box.shape(), low)).repeatRows(rows))
                .min(Node.constant(Tensor.ofFloats(box.shape(), high)).repeatRows(rows));
        SequencedMap<String, Node> outputs = new LinkedHashMap<>(Map.of("action", action));
        outputs.put("mean", mean);
        outputs.put("deviation", head.deviation());
        return outputs;
    }

    @Override
    public void load(Routine routine) {
        means.set(routine.result(head.mean()));
        deviations.set(routine.result(head.deviation()));
        for (float mean : means.floats()) {
            DivergenceException.requireFinite("the policy's output", mean);
        }
    }

    @Override
    public void sample(int row, @Nullable Tensor masks, Rng random, Tensor actions) {
        for (int i = row * means.rowSize(); i < (row + 1) * means.rowSize(); i++) {
            actions.floats()[i] = DivergenceException.requireFinite(
                    "an action", (float) (means.floats()[i] + deviations.floats()[i] * random.nextGaussian()));
        }
    }

    @Override
    public void mode(int row, @Nullable Tensor masks, Tensor actions) {
        actions.setRow(row, means, row);
    }

    @Override
    public void uniform(int row, @Nullable Tensor masks, Rng random, Tensor actions) {
        box.write(box.sample(random), actions, row);
    }

    @Override
    public float logProbability(int row, Tensor actions) {
        double sum = 0;
        for (int i = row * means.rowSize(); i < (row + 1) * means.rowSize(); i++) {
            double deviation = deviations.floats()[i];
            double distance = (actions.floats()[i] - means.floats()[i]) / deviation;
            sum -= distance * distance / 2 + StrictMath.log(deviation) + PolicyLearning.LOG_ROOT_TWO_PI;
        }
        return (float) sum;
    }
}
