package dev.bellman.algo.reinforce;

import dev.bellman.api.Schedule;
import dev.bellman.api.agent.Budget;
import dev.bellman.api.agent.Task;
import dev.bellman.nn.OptimizerSettings;
import dev.bellman.nn.Schedules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sees to it that rounds of learning come often enough, however short the run and however many its copies. */
final class Pacing {
    /** Up to so many copies the defaults hold. With more, each copy takes fewer steps in a round. */
    private static final int USUAL_COPIES = 32;

    /** The steps in a round of REINFORCE on many copies. */
    private static final int ROUND_STEPS = 1024;

    private static final int LEAST_ROLLOUT = 4;
    private static final int ROUNDS_IN_A_SHORT_RUN = 8;

    private Pacing() {}

    static String adapt(PolicySettings settings, Task task, Budget budget) {
        StringBuilder yaml = new StringBuilder();
        schedules(settings).forEach((key, schedule) -> yaml.append(Schedules.stretch(key, schedule, budget)));
        int copies = task.copies();
        long length = stepsOfACopy(settings, copies, budget);
        long fitting = length;
        if (settings instanceof ReinforceSettings reinforce) {
            if (copies > USUAL_COPIES && reinforce.baseline()) {
                fitting = Math.max(LEAST_ROLLOUT, ROUND_STEPS / copies);
            } else if (length * copies > budget.total()) {
                fitting = budget.total() / ROUNDS_IN_A_SHORT_RUN / Math.max(copies, reinforce.episodesPerUpdate());
            }
            return yaml + (fitting < length ? "algorithm.max_episode_steps: " + Math.max(1, fitting) : "");
        }
        if (copies > USUAL_COPIES) {
            fitting = Math.max(LEAST_ROLLOUT, length * USUAL_COPIES / 4 / copies);
        }
        if (fitting * copies > budget.total()) {
            fitting = budget.total() / ROUNDS_IN_A_SHORT_RUN / copies;
        }
        return yaml + (fitting < length ? "algorithm.rollout_steps: " + Math.max(1, fitting) : "");
    }

    static List<String> obstacles(PolicySettings settings, Task task, Budget budget) {
        List<String> obstacles = new ArrayList<>();
        schedules(settings)
                .forEach((key, schedule) ->
                        Schedules.obstacle(key, schedule, budget).ifPresent(obstacles::add));
        long round = stepsOfACopy(settings, task.copies(), budget) * task.copies();
        if (round >= budget.total() + task.copies()) {
            obstacles.add(
                    settings instanceof ReinforceSettings
                            ? "With these algorithm.episodes_per_update, algorithm.max_episode_steps and copies, an update may take "
                                    + round + " steps, and the run has " + budget.total() + "."
                            : "With these algorithm.rollout_steps and copies, an update takes " + round
                                    + " steps, so nothing is learned in " + budget.total() + ".");
        }
        return obstacles;
    }

    /** The most steps that each copy takes between rounds of learning. */
    private static long stepsOfACopy(PolicySettings settings, int copies, Budget budget) {
        return switch (settings) {
            case A2cSettings a2c -> a2c.rolloutSteps();
            case PpoSettings ppo -> ppo.rolloutSteps();
            case ReinforceSettings reinforce ->
                (long) Math.min(reinforce.maxEpisodeSteps(), budget.stepLimit().orElse(Integer.MAX_VALUE))
                        * Math.ceilDiv(reinforce.episodesPerUpdate(), copies);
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
