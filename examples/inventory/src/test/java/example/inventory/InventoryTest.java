package example.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class InventoryTest {
    @Test
    void theLearnedPolicyBeatsTheTunedRule() {
        double rule = ReorderRule.tuned(2).profit(Inventory.EPISODES, Inventory.FRESH_WEEKS);

        assertThat(rule).isPositive();
        assertThat(Inventory.learned(2).profit(Inventory.EPISODES, Inventory.FRESH_WEEKS))
                .isGreaterThan(1.03 * rule);
    }
}
