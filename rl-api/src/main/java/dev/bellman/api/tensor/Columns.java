package dev.bellman.api.tensor;

/** The names of the columns that a {@link Batch} of steps may have. They are keys in checkpoints too. */
public final class Columns {
    public static final String OBSERVATIONS = "observations";
    public static final String ACTIONS = "actions";
    public static final String REWARDS = "rewards";
    public static final String TERMINATED = "terminated";
    public static final String TRUNCATED = "truncated";
    public static final String NEXT_OBSERVATIONS = "next_observations";

    /** Bytes {@code [rows, actions]}, 1 where an action is legal. Only in a task with masks. */
    public static final String MASKS = "masks";

    public static final String NEXT_MASKS = "next_masks";

    /** Where learning treats a step as terminal, though its episode goes on. The collector folds it into {@link #TERMINATED}. */
    public static final String LIVES_LOST = "lives_lost";

    /** The simulated time that a step took, which is the power of its discount. */
    public static final String ELAPSED = "elapsed";

    /** Where a row has no transition in this round. Only where rows are streams of decisions that may be idle. */
    public static final String IDLE = "idle";

    /** Floats: the whole state at the observation, for a critic. Only in a game that gives it. */
    public static final String CRITIC_STATES = "critic_states";

    public static final String NEXT_CRITIC_STATES = "next_critic_states";

    /** Sums of discounted rewards. */
    public static final String RETURNS = "returns";

    /** The factor on the value of the next observation. */
    public static final String DISCOUNTS = "discounts";

    /** The factor on each row's loss. */
    public static final String WEIGHTS = "weights";

    private Columns() {}
}
