package dev.bellman.core.loop;

import com.google.common.math.Stats;
import dev.bellman.core.event.Finding;
import dev.bellman.core.event.Progress;
import dev.bellman.core.settings.Numerals;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * What the course of training shows.
 *
 * @param policyStep where the delivered policy was taken
 */
record TrainingFindings(TrainingHistory history, Progress progress, long policyStep) {
    private static final int FEWEST_EPISODES = 10;

    /** Several times what PPO is tuned to (Schulman and others, 2017, aim at 0.003 to 0.03). */
    private static final double LARGE_DIVERGENCE = 0.1;

    /** One such update can leave a policy that never explores again, and whose later updates are then tiny. */
    private static final double RUINOUS_DIVERGENCE = 0.5;

    List<Finding> all(boolean beatsRandom, boolean passes) {
        return Stream.of(
                        constantReturn().filter(_ -> !beatsRandom),
                        stepsTooLarge(beatsRandom),
                        stillImproving().filter(_ -> !passes))
                .flatMap(Optional::stream)
                .toList();
    }

    /** Returns count rather than rewards: 1 for each step says much where episodes differ in length. */
    private Optional<Finding> constantReturn() {
        Stats all = fifths(0, 5);
        if (all.count() < FEWEST_EPISODES || all.min() != all.max()) {
            return Optional.empty();
        }
        return Optional.of(
                new Finding(
                        "constant_reward",
                        "The reward never varies.",
                        "All " + Numerals.brief((double) all.count()) + " training episodes returned "
                                + Numerals.brief(all.min())
                                + ", so nothing told good actions from bad. If the goal is hard to reach by chance, reward progress towards it or explore for longer."));
    }

    private Optional<Finding> stepsTooLarge(boolean beatsRandom) {
        double last = progress.metrics().getOrDefault(TrainingHistory.DIVERGENCE, Double.NaN);
        double[] sorted = DoubleStream.concat(history.divergences(), DoubleStream.of(last))
                .filter(value -> !Double.isNaN(value))
                .sorted()
                .toArray();
        if (sorted.length == 0) {
            return Optional.empty();
        }
        double largest = sorted[sorted.length - 1];
        if (sorted[sorted.length * 2 / 3] < LARGE_DIVERGENCE && (beatsRandom || largest < RUINOUS_DIVERGENCE)) {
            return Optional.empty();
        }
        return Optional.of(new Finding(
                "steps_too_large",
                "The learning steps are too large.",
                "An update moved the policy by a KL divergence of " + Numerals.brief(largest)
                        + ", where about 0.02 is usual. Lower the learning rate."));
    }

    /** The last fifth must beat the one before by three standard errors, and by a twentieth of the rise since the first. */
    private Optional<Finding> stillImproving() {
        Stats first = fifths(0, 1);
        Stats before = fifths(3, 4);
        Stats last = fifths(4, 5);
        if (first.count() == 0
                || Math.min(before.count(), last.count()) < FEWEST_EPISODES
                || policyStep < 0.8 * (double) progress.steps()) {
            return Optional.empty();
        }
        double error = Math.sqrt(
                before.sampleVariance() / (double) before.count() + last.sampleVariance() / (double) last.count());
        double rise = last.mean() - first.mean();
        if (rise <= 0 || last.mean() - before.mean() <= Math.max(3 * error, rise / 20)) {
            return Optional.empty();
        }
        return Optional.of(new Finding(
                "still_improving",
                "It was still improving at the end.",
                "Training episodes returned " + Numerals.brief(last.mean()) + " in the last fifth of the run, up from "
                        + Numerals.brief(before.mean()) + " in the fifth before. Resume it with more steps."));
    }

    private Stats fifths(int from, int to) {
        return history.returns(progress.steps() * (from / 5.0), progress.steps() * (to / 5.0));
    }
}
