package dev.bellman.algo.dqn;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.tensor.Tensor;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which steps are random. A random action may be held for several steps, at least k with the chance 1/k (after
 * Dabney, Ostrovski and Barreto, 2021), since a new one at every step only jitters where progress takes a sustained push.
 */
final class Explorer implements Stateful {
    /** What {@link #action} gives for a step that is not random. */
    static final int GREEDY = -1;

    private final int actionCount;
    private final int longestHold;
    private final double meanHold;
    private final Rng random;
    private final int[] held;
    private final int[] stepsLeft;

    Explorer(Task task, int longestHold, Rng random) {
        this.longestHold = longestHold;
        this.random = random;
        actionCount = task.actionCount();
        meanHold =
                IntStream.rangeClosed(1, longestHold).mapToDouble(k -> 1.0 / k).sum();
        held = new int[task.copies()];
        stepsLeft = new int[task.copies()];
    }

    /** A legal random action for the share {@code epsilon} of a copy's steps, and otherwise {@link #GREEDY}. */
    int action(int copy, @Nullable Tensor masks, double epsilon) {
        if (stepsLeft[copy] == 0 || !Choices.isLegal(masks, copy, held[copy])) {
            release(copy);
            // The longer the holds, the fewer start.
            if (random.nextDouble() * (epsilon + meanHold * (1 - epsilon)) >= epsilon) {
                return GREEDY;
            }
            held[copy] = Choices.uniform(actionCount, masks, copy, random);
            stepsLeft[copy] = (int) Math.min(longestHold, 1 / (1 - random.nextDouble()));
        }
        stepsLeft[copy]--;
        return held[copy];
    }

    /** Ends the holds of the copies whose episodes have ended. */
    void releaseEnded(Transitions transitions) {
        for (int copy = 0; copy < transitions.size(); copy++) {
            if (!transitions.isIdle(copy) && transitions.ended(copy)) {
                release(copy);
            }
        }
    }

    private void release(int copy) {
        stepsLeft[copy] = 0;
    }

    @Override
    public void sync(State state) {
        state.sync("random", random);
        state.sync("held", held);
        state.sync("steps_left", stepsLeft);
    }
}
