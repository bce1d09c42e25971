package dev.bellman.nn;

import dev.bellman.api.Schedule;
import dev.bellman.api.agent.Budget;
import dev.bellman.api.agent.Task;

/** What {@link dev.bellman.api.agent.AlgorithmProvider#adapt} changes for a recurrent network, in every algorithm that takes one. */
public final class RecurrentDefaults {
    private static final int LEAST_ROUNDS = 8;

    private RecurrentDefaults() {}

    /** The shortest rollout that lets gradients flow through a whole sequence, unless the run would then have few rounds; 1 if not recurrent. */
    public static int leastRollout(NetworkSettings network, Task task, Budget budget) {
        return network.isRecurrent()
                ? Math.clamp(budget.total() / task.copies() / LEAST_ROUNDS, 1, network.sequenceSteps())
                : 1;
    }

    /** Whether the settings that were tuned for recurrent networks on vectors suit the task. Images keep their own. */
    public static boolean suit(NetworkSettings network, Task task) {
        return network.isRecurrent() && !Trunk.seesImages(task);
    }

    /**
     * Lines that put the recurrent layer in the place of all dense layers but the first, and raise a constant learning rate to {@code rate}, since
     * batches of sequences make for fewer updates.
     */
    public static String layersAndRate(NetworkSettings network, OptimizerSettings optimizer, double rate) {
        Schedule given = optimizer.learningRate();
        boolean raised = given.start() == given.end() && given.end() > 0 && given.end() < rate;
        return "algorithm.network.hidden: " + network.hidden().stream().limit(1).toList() + "\n"
                + (raised ? OptimizerSettings.RATE_KEY + ": " + rate + "\n" : "");
    }
}
