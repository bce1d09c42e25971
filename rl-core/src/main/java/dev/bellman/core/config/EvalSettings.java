package dev.bellman.core.config;

import dev.bellman.api.plugin.Setting;
import java.util.Optional;

/** How a policy is evaluated, and how a trained one acts. */
public record EvalSettings(
        @Setting(
                min = 0,
                doc =
                        "The agent steps between the evaluations that pick the best policy; 0 delivers the last. Null means 10,000, or more after a long evaluation or with many copies.")
        Optional<Long> everySteps,

        @Setting(
                min = 1,
                max = EvalSettings.MOST_EPISODES,
                doc =
                        "The episodes in each of those evaluations; null means 20, or fewer if they are long beside the run.")
        Optional<Integer> episodes,

        @Setting(
                min = 1,
                max = EvalSettings.MOST_EPISODES,
                doc =
                        "The fresh episodes that confirm the pass mark, that measure the result, and that rl eval plays; null means 100, or fewer if they are long beside the run.")
        Optional<Integer> finalEpisodes,

        @Setting(value = "0", min = 0, max = 1, doc = "The chance of a random legal action.")
        double epsilon,

        @Setting(
                doc =
                        "Whether a stochastic policy samples its action, rather than taking the most likely; null means where that scores clearly better.")
        Optional<Boolean> sample,

        @Setting(
                min = 1,
                doc =
                        "The steps after which an evaluation episode is cut; null means the run's step limit, or 10,000 to 100,000 if it has none.")
        Optional<Integer> stepLimit,

        @Setting(
                min = 1,
                max = 4096,
                doc =
                        "The most environment copies that play at once. A run then opens no more than this or copies, whichever is larger. Null adds half as many as copies, up to 5.")
        Optional<Integer> copies,

        @Setting(
                doc =
                        "Whether random play, and any rules of the environment or the pipeline, are scored on the result's episodes; null means yes, but random play on few or none if they are long beside the run.")
        Optional<Boolean> baselines,

        @Setting(
                doc =
                        "In a game of several teams, the opponent that policies are scored against: random, one of the game's own, or a run or policy file. Null means the first of the game's own by name, or else random.")
        Optional<String> against) {
    public static final int MOST_EPISODES = 100_000_000;

    private static final int USUAL_COPIES = 10;

    /** The most copies that play at once, in a run that trains on {@code trainingCopies}. */
    public int mostCopies(int trainingCopies) {
        return copies.orElse(Math.min(trainingCopies, USUAL_COPIES));
    }

    /** The copies that evaluation has beside training's. With none, it borrows those. */
    public int ownCopies(int trainingCopies) {
        return copies.map(most -> Math.max(0, most - trainingCopies))
                .orElse(Math.ceilDiv(mostCopies(trainingCopies), 2));
    }
}
