package dev.bellman.algo.reinforce;

import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.Losses;
import dev.bellman.nn.Objective;
import dev.bellman.nn.PolicyLearning;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The loss of all three methods: the policy's, less a bonus for entropy, plus the value's. */
final class PolicyObjective {
    private record Likelihood(Node logProbabilities, Node entropies) {}

    private PolicyObjective() {}

    /** With a {@code clipRange}, a scalar, this is PPO's objective; without, the plain policy gradient's. */
    static Objective of(ActorCritic algorithm, Batch batch, @Nullable Tensor clipRange, Inputs inputs) {
        PolicySettings settings = algorithm.settings();
        ActorCritic.Pass pass = algorithm.pass(inputs.of("observations", batch.observations()));
        Likelihood likelihood = likelihood(pass.head(), batch, inputs);
        Node advantages = inputs.of("advantages", batch.advantages());
        Node weights = inputs.of("weights", batch.weights());
        UnaryOperator<Node> mean = rows -> rows.times(weights).sum();
        Map<String, Node> metrics = new TreeMap<>();

        Node loss;
        if (clipRange == null) {
            loss = mean.apply(PolicyLearning.policyGradientLoss(likelihood.logProbabilities(), advantages));
        } else {
            Node logRatios =
                    likelihood.logProbabilities().minus(inputs.of("log_probabilities", batch.logProbabilities()));
            Node ratios = logRatios.exp();
            loss = mean.apply(PolicyLearning.clippedLoss(ratios, advantages, inputs.of("clip_range", clipRange)));
            metrics.put("train/approx_kl", mean.apply(ratios.minus(1).minus(logRatios)));
        }
        metrics.put("train/policy_loss", loss);

        Node entropy = mean.apply(likelihood.entropies());
        metrics.put("train/entropy", entropy);
        if (settings.entropyWeight() > 0) {
            loss = loss.minus(entropy.times(settings.entropyWeight()));
        }
        if (settings.baseline()) {
            Node valueLoss = mean.apply(Losses.squaredError(pass.values(), inputs.of("returns", batch.returns())));
            metrics.put("train/value_loss", valueLoss);
            loss = loss.plus(valueLoss.times(settings.valueWeight()));
        }
        metrics.put("train/loss", loss);
        return new Objective(loss, pass.parameters().variables(), metrics, List.of(), List.of());
    }

    private static Likelihood likelihood(PolicyHead head, Batch batch, Inputs inputs) {
        Node actions = inputs.of("actions", batch.actions());
        if (head instanceof PolicyHead.Gaussian(Node mean, Node deviation)) {
            Node logDeviations = deviation.log();
            return new Likelihood(
                    PolicyLearning.gaussianLogProbability(actions.flatten(), mean, logDeviations),
                    PolicyLearning.gaussianEntropy(logDeviations));
        }
        Node logits = head.outputs().getFirst();
        Tensor masks = batch.masks();
        Node logs = (masks == null ? logits : logits.masked(inputs.of("masks", masks))).logSoftmax();
        return new Likelihood(logs.pick(actions), PolicyLearning.categoricalEntropy(logs));
    }
}
