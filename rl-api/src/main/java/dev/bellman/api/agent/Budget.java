package dev.bellman.api.agent;

import java.util.OptionalInt;

/**
 * How much experience a run will give its learner.
 *
 * @param taken the agent steps already taken, above 0 if the run was resumed
 * @param total the agent steps at which it ends, unless it passes first
 * @param stepLimit the most steps in an episode, if that is known
 */
public record Budget(long taken, long total, OptionalInt stepLimit) {}
