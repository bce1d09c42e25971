package dev.bellman.algo.reinforce;

import dev.bellman.api.Schedule;
import dev.bellman.api.agent.Budget;
import dev.bellman.api.agent.Task;
import dev.bellman.nn.OptimizerSettings;
import dev.bellman.nn.RecurrentDefaults;
import dev.bellman.nn.Schedules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sees to it that rounds of learning come often enough, however many the copies. */
final class Pacing {
    /** From the default up to so many copies the defaults hold. With more or fewer, each copy takes what keeps a round's size. */
    private static final int USUAL_COPIES = 32;

    /** The steps in a round of REINFORCE on many copies, and in a part of an episode that may never end. */
    private static final int ROUND_STEPS = 1024;

    private static final int LEAST_ROLLOUT = 4;

    /** Its many passes over shorter ones would rest on values that are not yet learned. */
    private static final int LEAST_PPO_ROLLOUT = 16;

    private static final int DEFAULT_COPIES = 8;

    private Pacing() {}

    static String adapt(PolicySettings settings, Task task, Budget budget) {
        StringBuilder yaml = new StringBuilder();
        schedules(settings).forEach((key, schedule) -> yaml.append(Schedules.stretch(key, schedule, budget)));
        if (settings.criticWarmupSteps() > budget.total() / 4) {
            yaml.append("algorithm.critic_warmup_steps: " + budget.total() / 4 + "\n");
        }
        int copies = task.copies();
        int sequence = RecurrentDefaults.leastRollout(settings.network(), task, budget);
        if (settings instanceof ReinforceSettings reinforce) {
            int most = copies > USUAL_COPIES
                    ? Math.max(Math.max(LEAST_ROLLOUT, sequence), ROUND_STEPS / copies)
                    : budget.stepLimit().orElse(ROUND_STEPS);
            boolean cut = reinforce.baseline()
                    && (copies > USUAL_COPIES || budget.stepLimit().isEmpty())
                    && most < reinforce.maxEpisodeSteps();
            return yaml + (cut ? "algorithm.max_episode_steps: " + most : "");
        }
        int fitting = Math.max(
                settings instanceof PpoSettings ? LEAST_PPO_ROLLOUT : LEAST_ROLLOUT,
                rolloutSteps(settings) * DEFAULT_COPIES / copies);
        boolean refitted = (copies > USUAL_COPIES && fitting < rolloutSteps(settings)) || copies < DEFAULT_COPIES;
        int rollout = Math.max(sequence, refitted ? fitting : rolloutSteps(settings));
        return yaml + (rollout == rolloutSteps(settings) ? "" : "algorithm.rollout_steps: " + rollout);
    }

    static List<String> obstacles(PolicySettings settings, Task task, Budget budget) {
        List<String> obstacles = new ArrayList<>();
        schedules(settings)
                .forEach((key, schedule) ->
                        Schedules.obstacle(key, schedule, budget).ifPresent(obstacles::add));
        boolean episodic = settings instanceof ReinforceSettings;
        long round = (long) rolloutSteps(settings) * (episodic ? 1 : task.copies());
        if (round >= budget.total() + task.copies()) {
            obstacles.add("With this algorithm." + (episodic ? "episodes_per_update" : "rollout_steps")
                    + ", a round of learning takes at least " + round + " steps, so this run of " + budget.total()
                    + " learns only once, at its end.");
        }
        return obstacles;
    }

    /** The fewest steps that a single copy would take between rounds of learning. */
    private static int rolloutSteps(PolicySettings settings) {
        return switch (settings) {
            case A2cSettings a2c -> a2c.rolloutSteps();
            case PpoSettings ppo -> ppo.rolloutSteps();
            case ReinforceSettings reinforce -> reinforce.episodesPerUpdate();
        };
    }

    private static Map<String, Schedule> schedules(PolicySettings settings) {
        Map<String, Schedule> schedules = new LinkedHashMap<>();
        schedules.put(OptimizerSettings.RATE_KEY, settings.optimizer().learningRate());
        if (settings instanceof PpoSettings ppo) {
            schedules.put("algorithm.clip_range", ppo.clipRange());
        }
        return schedules;
    }
}
