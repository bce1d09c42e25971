package dev.bellman.core.loop;

import dev.bellman.core.config.Configuration;

/**
 * How much an evaluation plays. A number of episodes that the settings give is played in full. Otherwise episodes are
 * added while they fit a budget of steps that grows with the run.
 *
 * @param stepLimit the steps after which an episode is cut, so that every evaluation ends
 */
public record EvaluationSize(int fewestEpisodes, int mostEpisodes, long budgetSteps, int stepLimit) {
    private static final int SHORTEST_CUT = 10_000;
    private static final int LONGEST_CUT = 100_000;

    /** Most games are short, and a win or a loss says little. */
    private static final int GAMES = 1000;

    public static EvaluationSize exactly(Configuration configuration, int episodes) {
        return new EvaluationSize(
                episodes, episodes, 0, configuration.evalStepLimit().orElse(LONGEST_CUT));
    }

    /** To measure a result after {@code trainedSteps}. A pass mark is a verdict, and so is worth more steps. */
    public static EvaluationSize ofResult(Configuration configuration, long trainedSteps) {
        return configuration
                .run()
                .eval()
                .finalEpisodes()
                .map(episodes -> exactly(configuration, episodes))
                .orElseGet(() -> new EvaluationSize(
                        3,
                        isGame(configuration) ? GAMES : 100,
                        Math.max(configuration.passMark().isPresent() ? 50_000 : 20_000, trainedSteps / 2),
                        configuration
                                .evalStepLimit()
                                .orElse(Math.clamp(trainedSteps / 10, SHORTEST_CUT, LONGEST_CUT))));
    }

    /**
     * To compare policies. The cut does not grow with the run, since their scores must stay alike. Where
     * {@code rareReturns} decide, it plays all the episodes that fit.
     */
    static EvaluationSize ofSelection(Configuration configuration, long trainedSteps, boolean rareReturns) {
        return configuration
                .run()
                .eval()
                .episodes()
                .map(episodes -> exactly(configuration, episodes))
                .orElseGet(() -> new EvaluationSize(
                        2,
                        rareReturns ? 100_000 : isGame(configuration) ? GAMES : 20,
                        Math.max(10_000, trainedSteps / 10),
                        configuration.evalStepLimit().orElse(SHORTEST_CUT)));
    }

    private static boolean isGame(Configuration configuration) {
        return configuration.agentConfig().spaces().game().isPresent();
    }

    /** For a baseline, which plays the first of a policy's {@code episodes} for as long as they fit {@code budget}. */
    EvaluationSize firstOf(int episodes, long budget) {
        return new EvaluationSize(Math.min(3, episodes), episodes, budget, stepLimit);
    }

    public EvaluationSize withStepLimit(int limit) {
        return new EvaluationSize(fewestEpisodes, mostEpisodes, budgetSteps, limit);
    }

    /** The number of episodes to play on to, once the first {@code played} have taken {@code steps}. */
    int next(int played, long steps) {
        if (played == 0) {
            return Math.clamp(budgetSteps / stepLimit, fewestEpisodes, mostEpisodes);
        }
        // A few short episodes do not rule out long ones, so the estimate is renewed on the way.
        return Math.clamp(Math.min(4L * played, (long) ((double) budgetSteps * played / steps)), played, mostEpisodes);
    }
}
