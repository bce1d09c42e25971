package dev.bellman.algo.dqn;

import dev.bellman.api.Schedule;
import dev.bellman.api.plugin.Setting;
import dev.bellman.nn.NetworkSettings;
import dev.bellman.nn.OptimizerSettings;

/** The keys under {@code algorithm} for {@code dqn}. Steps are counted over all environment copies. */
public record DqnSettings(
        @Setting(value = "0.99", min = 0, max = 1, doc = "The discount on each later reward.")
        double gamma,

        @Setting(
                value = "1 to 0.05 over 10000 steps",
                min = 0,
                max = 1,
                doc = "The share of steps that take a random action.")
        Schedule epsilon,

        @Setting(
                value = "100",
                min = 1,
                max = 100_000,
                doc = "The longest that one random action is held; 1 is plain epsilon-greedy.")
        int explorationHoldSteps,

        @Setting(
                value = "true",
                doc = "Whether to learn from a replay memory; if not, each step is one update at once.")
        boolean replay,

        @Setting(
                value = "3",
                min = 1,
                max = 1000,
                doc = "The rewards that a replayed target sums before it takes a value.")
        int returnSteps,

        @Setting(value = "64", min = 1, max = 65_536, doc = "The transitions replayed in one update.")
        int batchSize,

        @Setting(value = "1000", min = 0, doc = "The random steps that fill the replay memory before learning starts.")
        long warmupSteps,

        @Setting(value = "4", min = 1, doc = "The steps between rounds of updates from replay.")
        int trainEverySteps,

        @Setting(value = "1", min = 1, doc = "The updates in one round.")
        int updatesPerRound,

        @Setting(value = "500", min = 0, doc = "The steps between moves of the target network; 0 does without one.")
        int targetEverySteps,

        @Setting(
                value = "1",
                min = 0,
                max = 1,
                doc = "How far the target network moves to the online one (tau); 1 copies it.")
        double targetMix,

        @Setting(
                value = "true",
                doc = "Whether the online network picks the next action that the target network values.")
        boolean doubleQ,

        @Setting(value = "true", doc = "Whether values are a state's value plus each action's advantage.")
        boolean dueling,

        @Setting(
                value = "0.2",
                min = 0,
                max = 1,
                doc = "The share of each update's mean TD error that is added to all values; 0 leaves this offset out.")
        double offsetRate,

        @Setting(
                value = "squared",
                doc = "The loss on the TD error, without quantiles; huber clips the error's gradient to 1.")
        Loss loss,

        @Setting(
                value = "true",
                doc =
                        "Whether to learn in units of the root mean square of the recent rewards other than 0, and to guard against offsets and outliers.")
        boolean scaleRewards,

        @Setting(value = "{initialization: uniform}", doc = "The network.")
        NetworkSettings network,

        @Setting(value = "{max_gradient_norm: 10}", doc = "The optimizer.")
        OptimizerSettings optimizer,

        @Setting(
                value = "0",
                min = 0,
                max = 256,
                doc = "The quantiles of the return to learn for each action, such as 32; 0 learns only its mean.")
        int quantiles,

        @Setting(
                value = "0",
                min = 0,
                doc =
                        "With quantiles, the error up to which their loss is quadratic (kappa); above 0 they draw together.")
        double quantileThreshold) {

    /** The losses on the TD error. */
    public enum Loss {
        HUBER,
        SQUARED
    }

    public DqnSettings {
        network.refuseRecurrent("dqn", "pqn or ppo");
        if (targetMix <= 0) {
            throw new IllegalArgumentException("target_mix must be above 0, or the target network would never move");
        }
    }

    /** Without quantiles. */
    public DqnSettings(
            double gamma,
            Schedule epsilon,
            int explorationHoldSteps,
            boolean replay,
            int returnSteps,
            int batchSize,
            long warmupSteps,
            int trainEverySteps,
            int updatesPerRound,
            int targetEverySteps,
            double targetMix,
            boolean doubleQ,
            boolean dueling,
            double offsetRate,
            Loss loss,
            boolean scaleRewards,
            NetworkSettings network,
            OptimizerSettings optimizer) {
        this(
                gamma,
                epsilon,
                explorationHoldSteps,
                replay,
                returnSteps,
                batchSize,
                warmupSteps,
                trainEverySteps,
                updatesPerRound,
                targetEverySteps,
                targetMix,
                doubleQ,
                dueling,
                offsetRate,
                loss,
                scaleRewards,
                network,
                optimizer,
                0,
                0);
    }
}
