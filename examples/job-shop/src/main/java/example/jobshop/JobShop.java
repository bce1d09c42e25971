package example.jobshop;

import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import java.util.List;

/** Trains a policy for the {@link Workshop}, and prints its cost beside those of two rules, on the same fresh episodes. */
public final class JobShop {
    private JobShop() {}

    public static void main(String[] args) {
        Result<float[], Integer> result = train(1001);
        System.out.printf("learned: %.0f%n", -result.meanReturn());
        for (String rule : List.of("priority", "exhaustive")) {
            System.out.printf(
                    "%s: %.0f%n", rule, -result.baseline(rule).evaluation().meanReturn());
        }
    }

    static Result<float[], Integer> train(long seed) {
        return Pipeline.of("ppo", Scheduling::new)
                .steps(100_000)
                .set("eval.final_episodes", 100)
                .seed(seed)
                .train();
    }
}
