package dev.bellman.env.operations;

import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import java.util.function.Function;

/** Plays whole episodes. */
final class Episodes {
    private Episodes() {}

    static <O, A> double play(Environment<O, A> task, Function<O, A> policy, long seed) {
        O observation = task.reset(seed);
        double total = 0;
        for (int left = task.stepLimit().orElse(Integer.MAX_VALUE); left > 0; left--) {
            Step<O> step = task.step(policy.apply(observation));
            total += step.reward();
            observation = step.observation();
            if (step.ended()) {
                break;
            }
        }
        return total;
    }

    static <O, A> double meanReturn(Environment<O, A> task, Function<O, A> policy, int firstSeed, int episodes) {
        double total = 0;
        for (int i = 0; i < episodes; i++) {
            total += play(task, policy, firstSeed + i);
        }
        return total / episodes;
    }

    /** Draws actions until one is legal. */
    static <O, A> Function<O, A> legal(Constrained<A> task, Function<O, A> draw) {
        return observation -> {
            A action = draw.apply(observation);
            while (!task.isLegal(action)) {
                action = draw.apply(observation);
            }
            return action;
        };
    }
}
