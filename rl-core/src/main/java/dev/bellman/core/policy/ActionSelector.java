package dev.bellman.core.policy;

import dev.bellman.api.Rng;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.collect.Collector;
import dev.bellman.nn.Categorical;
import dev.bellman.nn.Distribution;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a policy on batches of preprocessed observations, and picks actions as the evaluation settings say. */
public final class ActionSelector {
    private final Model model;
    private final double epsilon;
    private final Node input;
    private final Distribution distribution;
    private final Routine routine;

    public ActionSelector(Model model, int rows) {
        this.model = model;
        epsilon = model.agentConfig().run().eval().epsilon();
        input = model.preprocessing().outputSpace().input("observations", rows);
        PolicyHead head = model.algorithm().policy(input);
        distribution = Distribution.of(head, model.agentConfig().spaces().actions());
        routine = model.backend().compile(new Graph(head.outputs(), List.of()));
    }

    /** Writes an action for each row that is playing, with that row's random stream. */
    public void act(Collector collector, Rng[] randoms) {
        Transitions step = collector.transitions();
        run(step.observations());
        for (int row = 0; row < randoms.length; row++) {
            if (collector.isPlaying(row)) {
                choose(row, step.masks(), randoms[row], step.actions());
            }
        }
    }

    /** Computes the policy for every row. */
    public void run(Tensor observations) {
        routine.bind(input, observations);
        routine.run();
        distribution.load(routine);
    }

    /** Writes one row's action. A continuous one is not yet clipped to its box. */
    public void choose(int row, @Nullable Tensor masks, Rng random, Tensor actions) {
        if (epsilon > 0 && random.nextDouble() < epsilon) {
            distribution.uniform(row, masks, random, actions);
        } else if (model.samples()) {
            distribution.sample(row, masks, random, actions);
        } else {
            distribution.mode(row, masks, actions);
        }
    }

    /** How likely {@link #choose} is to pick each discrete action in one row. */
    double[] probabilities(int row, @Nullable Tensor masks) {
        double[] probabilities = ((Categorical) distribution).probabilities(row, masks, model.samples());
        int[] legal = IntStream.range(0, probabilities.length)
                .filter(action -> Choices.isLegal(masks, row, action))
                .toArray();
        for (int action : legal) {
            probabilities[action] = (1 - epsilon) * probabilities[action] + epsilon / legal.length;
        }
        return probabilities;
    }
}
