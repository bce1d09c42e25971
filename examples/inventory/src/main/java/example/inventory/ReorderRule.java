package example.inventory;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The textbook (s, S) rule, on a forecast: once stock falls below {@code point} times the demand expected until the next
 * chance of a delivery, order up to {@code level} times that demand.
 */
record ReorderRule(double point, double level) implements Manager {
    /** The best rule on a grid, so that the learned policy has a fair opponent. */
    static ReorderRule tuned(long seed) {
        Map<ReorderRule, Double> profits = new LinkedHashMap<>();
        for (int point = 1; point <= 12; point++) {
            for (int level = 8; level <= 30; level++) {
                ReorderRule rule = new ReorderRule(point / 10.0, level / 10.0);
                profits.put(rule, rule.profit(100, seed));
            }
        }
        return Collections.max(profits.entrySet(), Map.Entry.comparingByValue()).getKey();
    }

    @Override
    public int crates(Shop shop) {
        int day = shop.tomorrow();
        double forecast = Shop.meanDemand(day) + (day == Shop.SATURDAY ? Shop.meanDemand(Shop.SUNDAY) : 0);
        if (shop.stock() >= point * forecast) {
            return 0;
        }
        int crates = Math.clamp(Math.round((level * forecast - shop.stock()) / Shop.CRATE), 0, Shop.MOST_CRATES);
        while (!shop.isLegal(crates)) {
            crates--;
        }
        return crates;
    }
}
