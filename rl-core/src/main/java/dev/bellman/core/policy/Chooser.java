package dev.bellman.core.policy;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a policy on a fixed batch of preprocessed observations, and picks actions as the evaluation settings say. */
public final class Chooser {
    private final PolicyHead head;
    private final List<Node> outputs;
    private final Routine routine;
    private final @Nullable Tensor masks;
    private final double epsilon;
    private final Model model;
    private final ActionSpace<?> actionSpace;
    private final double[] probabilities;
    private Tensor scores;

    /** A chooser that reads {@code observations} and {@code masks} as they are at each {@link #run}. */
    public Chooser(Model model, Tensor observations, @Nullable Tensor masks) {
        Node input = Node.input("observations", observations.type(), observations.shape());
        this.head = model.algorithm().policy(input);
        this.outputs = head.outputs();
        this.routine = model.backend().compile(new Graph(outputs, List.of()));
        this.masks = masks;
        this.epsilon = model.recipe().run().eval().epsilon();
        this.model = model;
        this.actionSpace = model.recipe().spaces().actions();
        this.probabilities = new double[outputs.getFirst().dim(1)];
        this.scores = Tensor.zeros(DataType.FLOAT, outputs.getFirst().shape());
        routine.bind(input, observations);
    }

    /** Computes the policy for every row. */
    public void run() {
        routine.run();
        scores = routine.result(outputs.getFirst());
        for (float score : scores.floats()) {
            DivergenceException.requireFinite("the policy's output", score);
        }
    }

    /** Writes one row's action. A continuous one is not yet clipped to its box. */
    public void choose(int row, Rng random, Tensor actions) {
        boolean explore = epsilon > 0 && random.nextDouble() < epsilon;
        if (actionSpace instanceof Box box) {
            chooseContinuous(box, explore, row, random, actions);
        } else if (explore) {
            actions.ints()[row] = Choices.uniform(probabilities.length, masks, row, random);
        } else if (model.samples()) {
            Choices.softmax(scores, masks, row, probabilities);
            actions.ints()[row] = Choices.sample(probabilities, random.nextDouble());
        } else {
            actions.ints()[row] = Choices.best(scores, masks, row);
        }
    }

    /** How likely {@link #choose} is to pick each discrete action in one row. The next call overwrites the result. */
    double[] probabilities(int row) {
        if (model.samples()) {
            Choices.softmax(scores, masks, row, probabilities);
        } else {
            Arrays.fill(probabilities, 0);
            probabilities[Choices.best(scores, masks, row)] = 1;
        }
        int legal = 0;
        for (int action = 0; action < probabilities.length; action++) {
            legal += Choices.isLegal(masks, row, action) ? 1 : 0;
        }
        for (int action = 0; action < probabilities.length; action++) {
            probabilities[action] =
                    (1 - epsilon) * probabilities[action] + (Choices.isLegal(masks, row, action) ? epsilon / legal : 0);
        }
        return probabilities;
    }

    private void chooseContinuous(Box box, boolean explore, int row, Rng random, Tensor actions) {
        if (explore) {
            box.write(box.sample(random), actions, row);
            return;
        }
        actions.setRow(row, scores, row);
        if (model.samples() && head instanceof PolicyHead.Gaussian gaussian) {
            float[] deviations = routine.result(gaussian.deviation()).floats();
            for (int i = row * probabilities.length; i < (row + 1) * probabilities.length; i++) {
                actions.floats()[i] += (float) (deviations[i] * random.nextGaussian());
            }
        }
    }
}
