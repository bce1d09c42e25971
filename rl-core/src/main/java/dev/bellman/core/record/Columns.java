package dev.bellman.core.record;

/** The names of a recording's columns. */
final class Columns {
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

    /** The key in a column's metadata of the shape of its flat arrays. */
    static final String SHAPE_KEY = "shape";

    private Columns() {}
}
