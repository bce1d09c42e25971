package dev.bellman.algo.reinforce;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Node;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.PolicyLearning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Draws actions on the host from the outputs of a {@link PolicyHead}, and tells how likely they were. */
sealed interface Sampler {
    static Sampler of(Task task) {
        return task.actions() instanceof Discrete
                ? new Categorical(task.copies(), task.actionCount())
                : new Gaussian(task.copies(), task.actionCount());
    }

    /** Writes an action for each copy, from the routine that has just computed {@code outputs}. */
    void draw(Routine routine, List<Node> outputs, @Nullable Tensor masks, Rng random, Tensor actions);

    /** The log-probability of a copy's action under the distribution of the latest draw. */
    float logProbability(Tensor actions, int copy);

    final class Categorical implements Sampler {
        private final double[][] probabilities;

        private Categorical(int copies, int actions) {
            probabilities = new double[copies][actions];
        }

        @Override
        public void draw(Routine routine, List<Node> outputs, @Nullable Tensor masks, Rng random, Tensor actions) {
            Tensor logits = routine.result(outputs.getFirst());
            for (int copy = 0; copy < probabilities.length; copy++) {
                Choices.softmax(logits, masks, copy, probabilities[copy]);
                actions.ints()[copy] = Choices.sample(probabilities[copy], random.nextDouble());
            }
        }

        @Override
        public float logProbability(Tensor actions, int copy) {
            return (float) StrictMath.log(probabilities[copy][actions.ints()[copy]]);
        }
    }

    final class Gaussian implements Sampler {
        private final int width;
        private final Tensor means;
        private final Tensor deviations;

        private Gaussian(int copies, int width) {
            this.width = width;
            means = Tensor.zeros(DataType.FLOAT, Shape.of(copies, width));
            deviations = means.copy();
        }

        @Override
        public void draw(Routine routine, List<Node> outputs, @Nullable Tensor masks, Rng random, Tensor actions) {
            means.set(routine.result(outputs.get(0)));
            deviations.set(routine.result(outputs.get(1)));
            float[] drawn = actions.floats();
            for (int i = 0; i < drawn.length; i++) {
                drawn[i] = DivergenceException.requireFinite(
                        "an action", (float) (means.floats()[i] + deviations.floats()[i] * random.nextGaussian()));
            }
        }

        @Override
        public float logProbability(Tensor actions, int copy) {
            double sum = 0;
            for (int i = copy * width; i < (copy + 1) * width; i++) {
                double deviation = deviations.floats()[i];
                double distance = (actions.floats()[i] - means.floats()[i]) / deviation;
                sum -= distance * distance / 2 + StrictMath.log(deviation) + PolicyLearning.LOG_ROOT_TWO_PI;
            }
            return (float) sum;
        }
    }
}
