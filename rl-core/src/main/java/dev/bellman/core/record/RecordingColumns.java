package dev.bellman.core.record;

import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.Tensor;

/** The names of a recording's columns, which are singular since a file's reader sees one step in a row. */
final class RecordingColumns {
    static final String EPISODE = "episode";
    static final String OBSERVATION = "observation";
    static final String ACTION_MASK = "action_mask";
    static final String ACTION = "action";
    static final String REWARD = "reward";
    static final String TERMINATED = "terminated";
    static final String TRUNCATED = "truncated";
    static final String LIFE_LOST = "life_lost";
    static final String NEXT_OBSERVATION = "next_observation";
    static final String NEXT_ACTION_MASK = "next_action_mask";

    static final String ELAPSED = "elapsed";

    private RecordingColumns() {}

    /** A recording's row over the columns of an environment's step, and those of the step before. */
    static Batch of(Tensor episode, Batch before, Batch step) {
        return Batch.of(step.rows())
                .with(EPISODE, episode)
                .with(OBSERVATION, before.tensor(Columns.OBSERVATIONS))
                .with(ACTION, step.tensor(Columns.ACTIONS))
                .with(REWARD, step.doubles(Columns.REWARDS))
                .with(TERMINATED, step.flags(Columns.TERMINATED))
                .with(TRUNCATED, step.flags(Columns.TRUNCATED))
                .with(LIFE_LOST, step.flags(Columns.LIVES_LOST))
                .with(ELAPSED, step.doubles(Columns.ELAPSED))
                .with(NEXT_OBSERVATION, step.tensor(Columns.OBSERVATIONS))
                .with(ACTION_MASK, before.find(Columns.MASKS))
                .with(NEXT_ACTION_MASK, step.find(Columns.MASKS));
    }
}
