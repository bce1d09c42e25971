package dev.bellman.algo.reinforce;

import dev.bellman.api.agent.Task;
import dev.bellman.api.game.GameTraits;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.nn.Trunk;

/** Provides {@code ppo} (Schulman et al., 2017). */
public final class PpoProvider extends PolicyProvider<PpoSettings> {
    private static final int ROWS_OF_GAMES = 64;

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

    private static String forGame(Task task, GameTraits game) {
        String common = "copies: " + Math.ceilDiv(ROWS_OF_GAMES, game.agents()) + "\n";
        if (Trunk.seesImages(task)) {
            return common + FOR_IMAGES;
        }
        return common + "algorithm.entropy_weight: 0.03\n";
    }
}
