package example.inventory;

import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;

/** Trains a policy to run the {@link Shop}, and sets it beside a rule of thumb on weeks that neither has seen. */
public final class Inventory {
    static final int EPISODES = 2000;
    static final long FRESH_WEEKS = 1000;

    private Inventory() {}

    public static void main(String[] args) {
        System.out.printf("Mean profit in ten weeks, over %d episodes%n", EPISODES);
        System.out.printf("  tuned reorder rule: %.1f%n", ReorderRule.tuned(1).profit(EPISODES, FRESH_WEEKS));
        System.out.printf("  learned policy:     %.1f%n", learned(1).profit(EPISODES, FRESH_WEEKS));
    }

    static Manager learned(long seed) {
        Policy<float[], Integer> policy = Pipeline.of("ppo", Shop::new)
                .set("algorithm.gamma", 0.9)
                .steps(200_000)
                .seed(seed)
                .train()
                .policy();
        return shop -> policy.act(shop.observation(), shop);
    }
}
