package dev.bellman.algo.offline;

import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Task;
import dev.bellman.nn.Trunk;

/** What the providers of both methods share. */
abstract class OfflineProvider<S extends Record> implements AlgorithmProvider<S> {
    @Override
    public boolean learnsFromLog() {
        return true;
    }

    @Override
    public boolean takesRecordActions() {
        return true;
    }

    @Override
    public boolean takesElapsedTime() {
        return true;
    }

    /** The layers are those that the online algorithms choose, so that they can start from the policy as they are. */
    static String recommend(Task task, long budget) {
        return "budget_steps: " + budget + "\n" + (Trunk.seesImages(task) ? """
                algorithm.batch_size: 32
                algorithm.network.hidden: [512]
                algorithm.optimizer.learning_rate: 0.00025
                """ : "");
    }
}
