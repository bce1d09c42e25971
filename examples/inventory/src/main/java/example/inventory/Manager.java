package example.inventory;

import dev.bellman.api.Rng;

/** Whoever decides how many crates to order. */
@FunctionalInterface
interface Manager {
    int crates(Shop shop);

    /** The mean profit of an episode. Managers who are given the same seed meet the same customers. */
    default double profit(int episodes, long seed) {
        Shop shop = new Shop();
        double total = 0;
        for (int episode = 0; episode < episodes; episode++) {
            shop.reset(Rng.derive(seed, episode));
            for (int day = 0; day < shop.stepLimit().orElseThrow(); day++) {
                int crates = crates(shop);
                if (!shop.isLegal(crates)) {
                    throw new IllegalStateException("An order of " + crates + " crates is not possible now");
                }
                total += shop.step(crates).reward();
            }
        }
        return total / episodes;
    }
}
