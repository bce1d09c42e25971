package dev.bellman.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.graph.Node;
import dev.bellman.api.space.Box;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.testkit.ReferenceBackend;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The rules on literal numbers, with a discount of 0.9. */
class LearningRulesTest {
    private static final Node ONE = vector(1);
    private static final Node DISCOUNT = vector(0.9f);

    @Test
    void qLearningTakesTheBestLegalValue() {
        assertThat(value(ValueLearning.qTarget(ONE, DISCOUNT, row(9, 2)))).isCloseTo(9.1, within(1e-6));
        assertThat(value(ValueLearning.qTarget(ONE, DISCOUNT, row(9, 2).masked(row(0, 1)))))
                .isCloseTo(2.8, within(1e-6));
    }

    @Test
    void doubleQLearningValuesTheSelectorsChoice() {
        assertThat(value(ValueLearning.doubleQTarget(ONE, DISCOUNT, row(7, 2), row(1, 5))))
                .isCloseTo(2.8, within(1e-6));
    }

    @Test
    void aQuantileIsChargedByItsLevelForTargetsAboveItAndByTheRestForThoseBelow() {
        // The levels are 0.25 and 0.75, and the errors 1 and -3.
        assertThat(value(QuantileLearning.loss(row(0, 4), row(1), 0))).isEqualTo((0.25 + 0.75) / 2);
        assertThat(value(QuantileLearning.loss(row(0, 4), row(1), 2))).isEqualTo((0.25 * 0.25 + 0.25 * 2) / 2);
        assertThat(value(QuantileLearning.slope(row(0, 4), row(1), 0))).isZero();
        assertThat(value(QuantileLearning.slope(row(0, 4), row(9), 2))).isEqualTo(0.5);
    }

    @Test
    void huberIsQuadraticAndThenLinear() {
        assertThat(values(Losses.huber(vector(0.5f, 3, -3), vector(0, 0, 0), 1)))
                .containsExactly(0.125, 2.5, 2.5);
    }

    @Test
    void crossEntropySurvivesHugeLogits() {
        Node label = Node.constant(Tensor.ofInts(Shape.of(1), 1));

        assertThat(value(Losses.crossEntropy(row(1000, 0), label))).isEqualTo(1000);
    }

    @Test
    void illegalActionsAddNoEntropy() {
        Node logs = row(3, 9, 3).masked(row(1, 0, 1)).logSoftmax();

        assertThat(value(PolicyLearning.categoricalEntropy(logs))).isCloseTo(Math.log(2), within(1e-9));
    }

    @Test
    void clippingKeepsLossesAndCapsGains() {
        Node losses = PolicyLearning.clippedLoss(vector(2, 2, 0.5f, 0.5f), vector(1, -1, 1, -1), Node.scalar(0.25));

        assertThat(values(losses)).containsExactly(-1.25, 2, -0.5, 0.75);
    }

    @Test
    void actionsAreScaledOnlyWhereTheyHaveTwoBounds() {
        ActionScale scale = new ActionScale(Box.of(
                new float[] {10, 5, -Float.MAX_VALUE}, new float[] {30, Float.POSITIVE_INFINITY, Float.MAX_VALUE}));

        assertThat(values(scale.toActions(row(-1, 2, 3)))).containsExactly(10, 7, 3);
        assertThat(values(scale.toUnits(row(10, 7, 3)))).containsExactly(-1, 2, 3);
        assertThat(values(scale.excess(row(5, 70, 30)))).containsExactly(0.5, 0, 0);
    }

    @Test
    void aReturnStopsAtTheEndOfItsEpisode() {
        float[] returns = new float[3];

        new AdvantageEstimator(0.9, 1, 1)
                .estimate(
                        new float[] {1, 1, 100},
                        new float[3],
                        new boolean[] {false, true, true},
                        new float[3],
                        3,
                        returns);

        assertThat(returns).containsExactly(1.9f, 1, 100);
    }

    @Test
    void normalisingOneAdvantageOrEqualOnesStaysFinite() {
        float[] one = {3};
        float[] equal = {3, 3, 7};

        PolicyLearning.normalize(one, 1);
        PolicyLearning.normalize(equal, 2);

        assertThat(one).containsExactly(3);
        assertThat(equal).containsExactly(0, 0, 7);
    }

    private static Node vector(float... values) {
        return Node.constant(Tensor.ofFloats(Shape.of(values.length), values));
    }

    private static Node row(float... values) {
        return vector(values).reshape(1, values.length);
    }

    private static double[] values(Node node) {
        return new ReferenceBackend().evaluate(node, Map.of());
    }

    private static double value(Node node) {
        return values(node)[0];
    }
}
