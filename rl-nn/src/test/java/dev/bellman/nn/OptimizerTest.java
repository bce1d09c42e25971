package dev.bellman.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.Schedule;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.testkit.ReferenceBackend;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptimizerTest {
    private final ReferenceBackend backend = new ReferenceBackend();
    private final Parameters parameters = new Parameters("net");
    private final Inputs inputs = new Inputs();
    private final Tensor slopes = Tensor.ofFloats(Shape.of(2), 3, 4);
    private final Objective objective = Objective.minimize(
            parameters
                    .get("x", Shape.of(2), Initializers.constant(0))
                    .times(inputs.of("slopes", slopes))
                    .sum(),
            parameters);

    @ParameterizedTest
    @CsvSource({"0, -3, -4", "10, -3, -4", "1, -0.6, -0.8"})
    void clipsTheJointNorm(double limit, double first, double second) {
        Optimizer optimizer = optimizer(new OptimizerSettings(
                OptimizerSettings.Method.SGD, Schedule.constant(1), limit, 0.9, 0.999, 1e-8, false));

        optimizer.step(0);

        assertThat(weights()).containsExactly(new double[] {first, second}, within(1e-6));
    }

    @Test
    void followsTheLearningRatesSchedule() {
        optimizer(OptimizerSettings.sgd(1, 0.9).withLearningRate(new Schedule(1, 0, 100)))
                .step(75);

        assertThat(weights()).containsExactly(-0.75, -1);
    }

    @Test
    void stepsAsThePaperOnDqnDoes() {
        optimizer(new OptimizerSettings(
                        OptimizerSettings.Method.CENTERED_RMSPROP, Schedule.constant(1), 0, 0.9, 0.95, 0.01, true))
                .step(0);

        assertThat(weights()[0]).isCloseTo(-3 / Math.sqrt(0.05 * 9 - 0.15 * 0.15 + 0.01), within(1e-6));
    }

    @Test
    void sumsAccumulatedBatchesOnce() {
        Objective reporting = objective.reporting("batches", Node.scalar(1));
        Optimizer optimizer = Optimizer.accumulating(OptimizerSettings.sgd(1, 0), reporting, inputs, backend);

        optimizer.accumulate();
        slopes.floats()[0] = 10;
        optimizer.step(0);
        assertThat(weights()).containsExactly(-13, -8);
        assertThat(optimizer.metrics()).containsEntry("batches", 2.0);

        optimizer.step(0);
        assertThat(weights()).containsExactly(-23, -12);
    }

    @Test
    void stopsSoonAfterTheLossTurnsNan() {
        Optimizer optimizer = optimizer(OptimizerSettings.adam(0.001));
        slopes.floats()[0] = Float.NaN;

        assertThatThrownBy(() -> IntStream.range(0, 33).forEach(optimizer::step))
                .isInstanceOf(DivergenceException.class);
    }

    private Optimizer optimizer(OptimizerSettings settings) {
        return new Optimizer(settings, objective, inputs, backend);
    }

    private double[] weights() {
        return backend.values(parameters.variables().getFirst());
    }
}
