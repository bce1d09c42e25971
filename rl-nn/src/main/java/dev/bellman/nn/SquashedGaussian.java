package dev.bellman.nn;

import dev.bellman.api.Rng;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Node;
import dev.bellman.api.space.Box;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Independent normal distributions whose draws pass through tanh into a box. Densities are in the action's own units. */
final class SquashedGaussian implements Distribution {
    /** An action on a bound counts as this far from the middle of its range, where its density is finite. */
    private static final double EDGE = 1 - 1e-6;

    /** Gauss-Hermite quadrature for a standard normal variable: each point, and its weight. */
    private static final double[][] QUADRATURE = {
        {-2.856970, 0.0112574}, {-1.355626, 0.2220759}, {0, 0.5333333}, {1.355626, 0.2220759}, {2.856970, 0.0112574}
    };

    private final PolicyHead.Squashed head;
    private final Box box;
    private final ActionScale scale;
    private final DiagonalGaussian normal;

    /** What each row last drew, before tanh, which a float action cannot give back. */
    private final Tensor draws;

    private final Tensor means;

    SquashedGaussian(PolicyHead.Squashed head, Box box) {
        if (!ActionScale.isBounded(box)) {
            throw new IllegalArgumentException("A squashed policy needs two bounds on every action");
        }
        this.head = head;
        this.box = box;
        scale = new ActionScale(box);
        normal = new DiagonalGaussian(new PolicyHead.Gaussian(head.mean(), head.deviation()), box);
        draws = Tensor.zeros(DataType.FLOAT, head.mean().shape());
        means = draws.copy();
    }

    @Override
    public Node logProbability(Node actions) {
        Node units = scale.toUnits(actions).clip(-EDGE, EDGE);
        Node drawn = units.plus(1).dividedBy(units.negate().plus(1)).log().times(0.5);
        return normal.logProbability(drawn).minus(logStretch(drawn));
    }

    /** By quadrature, as there is no closed form. */
    @Override
    public Node entropy() {
        return Stream.of(QUADRATURE)
                .map(point -> logStretch(head.mean().plus(head.deviation().times(point[0])))
                        .times(point[1]))
                .reduce(normal.entropy(), Node::plus);
    }

    @Override
    public Optional<Node> logBarrier() {
        return Optional.empty();
    }

    @Override
    public Optional<Node> excess() {
        return Optional.empty();
    }

    @Override
    public SequencedMap<String, Node> exported() {
        PolicyHead.Gaussian squashed =
                new PolicyHead.Gaussian(scale.toActions(head.mean().tanh()), head.deviation());
        SequencedMap<String, Node> outputs = new LinkedHashMap<>();
        outputs.put(
                "action",
                new DiagonalGaussian(squashed, box).exported().firstEntry().getValue());
        outputs.put("unsquashed_mean", head.mean());
        outputs.put("unsquashed_deviation", head.deviation());
        return outputs;
    }

    @Override
    public void load(Routine routine) {
        normal.load(routine);
    }

    @Override
    public void sample(int row, @Nullable Tensor masks, Rng random, Tensor actions) {
        normal.sample(row, masks, random, draws);
        squash(draws, row, actions);
    }

    /** The squashed mean, which is the median of each action. */
    @Override
    public void mode(int row, @Nullable Tensor masks, Tensor actions) {
        normal.mode(row, masks, means);
        squash(means, row, actions);
    }

    @Override
    public void uniform(int row, @Nullable Tensor masks, Rng random, Tensor actions) {
        normal.uniform(row, masks, random, actions);
    }

    @Override
    public float logProbability(int row, Tensor actions) {
        double sum = normal.logProbability(row, draws);
        for (int i = 0; i < draws.rowSize(); i++) {
            double reach = reach(i) > 0 ? reach(i) : 1;
            sum += 2 * StrictMath.log(StrictMath.cosh(draws.floats()[row * draws.rowSize() + i]))
                    - StrictMath.log(reach);
        }
        return (float) sum;
    }

    /** The logarithm {@code [batch]} of the factor by which squashing changes a volume around each draw. */
    private Node logStretch(Node drawn) {
        return SoftLearning.logTanhSlope(drawn)
                .plus(scale.toDistances(drawn.filled(1)).log())
                .sum(1);
    }

    private void squash(Tensor unsquashed, int row, Tensor actions) {
        for (int i = 0; i < draws.rowSize(); i++) {
            int at = row * draws.rowSize() + i;
            actions.floats()[at] = (float)
                    (box.low(i) + reach(i) * (1 + StrictMath.tanh(unsquashed.floats()[at])));
        }
    }

    private double reach(int element) {
        return ((double) box.high(element) - box.low(element)) / 2;
    }
}
