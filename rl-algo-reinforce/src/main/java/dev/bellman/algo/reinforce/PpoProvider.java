package dev.bellman.algo.reinforce;

import dev.bellman.api.Schedule;
import dev.bellman.api.agent.Budget;
import dev.bellman.api.agent.Task;
import dev.bellman.api.game.GameTraits;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.nn.OptimizerSettings;
import dev.bellman.nn.Trunk;

/** Provides {@code ppo} (Schulman et al., 2017). */
public final class PpoProvider extends PolicyProvider<PpoSettings> {
    private static final int ROWS_OF_GAMES = 64;

    private static final String FOR_OPEN_GAMES = "algorithm.target_kl: 0.02\n";

    /** A best response to earlier policies is no equilibrium, so there is no pool. */
    private static final String FOR_HIDDEN_INFORMATION = """
            budget_steps: 4_000_000
            self_play.pool_share: 0
            algorithm.epochs: 1
            algorithm.batch_size: 256
            algorithm.max_growth: 1
            algorithm.target_kl: 0
            algorithm.optimizer.learning_rate: 0.0007 to 0.00001 over 4000000 steps
            """;

    /** Later rewards carry the noise of every teammate's exploration, so advantages rest more on the critic. */
    private static final String FOR_TEAMS = """
            algorithm.gae_lambda: 0.5
            budget_steps: 5_000_000
            """;

    private static final String FOR_IMAGES = ActorCritic.FOR_IMAGES + """
            algorithm.epochs: 4
            algorithm.batch_size: 256
            algorithm.gae_lambda: 0.95
            algorithm.clip_range: 0.1
            algorithm.max_growth: 1
            algorithm.target_kl: 0
            algorithm.standardize_values: false
            """;

    @Override
    public String id() {
        return "ppo";
    }

    @Override
    public String description() {
        return "Proximal policy optimization: many clipped steps for each rollout";
    }

    @Override
    public Class<PpoSettings> settings() {
        return PpoSettings.class;
    }

    @Override
    public String recommend(Task task) {
        if (task.game().isPresent()) {
            return forGame(task, task.game().get());
        }
        if (Trunk.seesImages(task)) {
            return "copies: 8\n" + FOR_IMAGES;
        }

        // Without a bonus, a policy settles on a simple rule within a few rounds, and stops exploring.
        return "copies: 8\nalgorithm.entropy_weight: " + (task.actions() instanceof Box ? 0.02 : 0.03) + "\n"
                + (task.observations() instanceof RecordSpace ? "budget_steps: 2_000_000\n" : "");
    }

    /** A reward that names its decision already holds most of what that decision caused, so later ones add mostly noise. */
    @Override
    public String recommendForLateRewards(Task task) {
        return "algorithm.gae_lambda: 0.6";
    }

    /** Against a changing opponent a policy circles an equilibrium, and closes in only as its steps shrink. */
    @Override
    public String adapt(PpoSettings settings, Task task, Budget budget) {
        Schedule rate = settings.optimizer().learningRate();
        boolean falls = task.game().filter(GameTraits::hidden).isPresent() && rate.end() < rate.start();
        return super.adapt(settings, task, budget)
                + (falls && rate.end() > 0
                        ? "\n" + OptimizerSettings.RATE_KEY + ": "
                                + new Schedule(rate.start(), rate.end(), budget.total())
                        : "");
    }

    private static String forGame(Task task, GameTraits game) {
        String copies = "copies: " + Math.ceilDiv(ROWS_OF_GAMES, game.agents()) + "\n";
        if (Trunk.seesImages(task)) {
            return copies + FOR_IMAGES;
        }
        // A large bonus keeps self-play from narrowing to a few lines of play, and damps the circling (arXiv
        // 2502.08938).
        double entropy = task.actions() instanceof Box || !game.isCompetitive() ? 0.02 : game.hidden() ? 0.1 : 0.25;
        return copies + "algorithm.entropy_weight: " + entropy + "\n"
                + (game.hidden() ? FOR_HIDDEN_INFORMATION : game.isCompetitive() ? FOR_OPEN_GAMES : FOR_TEAMS);
    }
}
