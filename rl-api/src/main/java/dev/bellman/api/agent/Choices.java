package dev.bellman.api.agent;

import dev.bellman.api.BellmanException;
import dev.bellman.api.DivergenceException;
import dev.bellman.api.tensor.Tensor;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Picks a discrete action for one row of a {@code [rows, actions]} array. Masks are bytes of the same layout, or null when
 * all actions are legal. The result is always legal, even if scores are NaN.
 */
public final class Choices {
    private Choices() {}

    public static boolean isLegal(@Nullable Tensor masks, int row, int action) {
        return masks == null || masks.bytes()[row * masks.rowSize() + action] != 0;
    }

    /** The legal action with the highest score, the first among equals. */
    public static int best(Tensor scores, @Nullable Tensor masks, int row) {
        float[] values = scores.floats();
        int actions = scores.rowSize();
        int offset = row * actions;
        int best = -1;
        for (int action = 0; action < actions; action++) {
            if (isLegal(masks, row, action) && (best < 0 || values[offset + action] > values[offset + best])) {
                best = action;
            }
        }
        return requireFound(best);
    }

    /** A legal action, each as likely as the others. */
    public static int uniform(int actions, @Nullable Tensor masks, int row, RandomGenerator random) {
        if (masks == null) {
            return random.nextInt(actions);
        }
        int chosen = -1;
        int legal = 0;
        for (int action = 0; action < actions; action++) {
            if (isLegal(masks, row, action) && random.nextInt(++legal) == 0) {
                chosen = action;
            }
        }
        return requireFound(chosen);
    }

    /** Writes the softmax of the row's legal logits into {@code probabilities}, with 0 for illegal actions. */
    public static void softmax(Tensor logits, @Nullable Tensor masks, int row, double[] probabilities) {
        float[] values = logits.floats();
        int offset = row * probabilities.length;
        double highest = values[offset + best(logits, masks, row)];
        double total = 0;
        for (int action = 0; action < probabilities.length; action++) {
            probabilities[action] = isLegal(masks, row, action) ? StrictMath.exp(values[offset + action] - highest) : 0;
            total += probabilities[action];
        }
        if (!Double.isFinite(total)) {
            throw new DivergenceException("the policy's probabilities turned " + total);
        }
        for (int action = 0; action < probabilities.length; action++) {
            probabilities[action] /= total;
        }
    }

    /** The action that a uniform {@code draw} from [0, 1) falls on: never one of probability 0, whatever the rounding. */
    public static int sample(double[] probabilities, double draw) {
        int chosen = -1;
        double left = draw;
        for (int action = 0; action < probabilities.length && left >= 0; action++) {
            if (probabilities[action] > 0) {
                chosen = action;
                left -= probabilities[action];
            }
        }
        return requireFound(chosen);
    }

    private static int requireFound(int action) {
        if (action < 0) {
            throw new BellmanException("The action mask allows no action");
        }
        return action;
    }
}
