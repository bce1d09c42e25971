package dev.bellman.core.session;

import dev.bellman.api.InvalidInputException;

/**
 * How long a decision waits for its late reward.
 *
 * @param deadlineSteps the further steps of the session, over all its streams
 * @param ifMissing what a decision gets whose reward has not come by then
 */
public record LateRewards(int deadlineSteps, double ifMissing) {
    private static final int LONGEST_DEADLINE = 1_000_000;

    public LateRewards {
        if (deadlineSteps < 1 || deadlineSteps > LONGEST_DEADLINE) {
            throw new InvalidInputException("The deadline for late rewards must be from 1 to " + LONGEST_DEADLINE
                    + " steps, not " + deadlineSteps);
        }
        requireFinite(ifMissing);
    }

    static void requireFinite(double reward) {
        if (!Float.isFinite((float) reward)) {
            throw new InvalidInputException("A late reward must be finite, not " + reward);
        }
    }
}
