package dev.bellman.algo.reinforce;

import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.graph.Node;
import dev.bellman.api.space.Box;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.ActionScale;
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
    /** Under a narrow normal distribution a ratio could overflow. */
    private static final double LARGEST_LOG_RATIO = 20;

    private record Likelihood(
            Node logProbabilities, Node entropies, @Nullable Node barriers) {}

    private PolicyObjective() {}

    /** With a {@code clipRange}, a scalar, this is PPO's objective; without, the plain policy gradient's. */
    static Objective of(
            ActorCritic algorithm, Batch batch, @Nullable Tensor clipRange, Tensor barrierWeight, Inputs inputs) {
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
            metrics.put("train/policy_loss", loss);
        } else {
            Node logRatios =
                    likelihood.logProbabilities().minus(inputs.of("log_probabilities", batch.logProbabilities()));
            Node ratios = logRatios.min(LARGEST_LOG_RATIO).exp();
            Node clip = inputs.of("clip_range", clipRange);
            loss = mean.apply(PolicyLearning.clippedLoss(ratios, advantages, clip));
            Node changes = ratios.minus(1);
            metrics.put("train/policy_gradient_loss", loss);
            metrics.put("train/approx_kl", mean.apply(changes.minus(logRatios)));
            metrics.put("train/clip_fraction", mean.apply(changes.abs().greater(clip.broadcast(ratios.shape()))));
        }

        Node entropyLoss = mean.apply(likelihood.entropies()).negate();
        metrics.put("train/entropy_loss", entropyLoss);
        if (settings.entropyWeight() > 0) {
            loss = loss.plus(entropyLoss.times(settings.entropyWeight()));
        }
        if (settings.scaleRewards() && likelihood.barriers() != null) {
            loss = loss.plus(mean.apply(likelihood.barriers()).times(inputs.of("barrier_weight", barrierWeight)));
        }
        // Far outside its box, every sample is clipped to the same action, and nothing else would pull the mean back.
        if (settings.boundsWeight() > 0 && algorithm.task().actions() instanceof Box box) {
            Node excess = new ActionScale(box).excess(pass.head().outputs().getFirst());
            loss = loss.plus(mean.apply(excess.square().sum(1)).times(settings.boundsWeight()));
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
                    PolicyLearning.gaussianEntropy(logDeviations),
                    null);
        }
        Node logits = head.outputs().getFirst();
        Tensor masks = batch.masks();
        Node logs = (masks == null ? logits : logits.masked(inputs.of("masks", masks))).logSoftmax();
        return new Likelihood(
                logs.pick(actions), PolicyLearning.categoricalEntropy(logs), PolicyLearning.logBarrier(logs));
    }
}
