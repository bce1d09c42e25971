package dev.bellman.env.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.env.operations.SupplyChain.Chain;
import dev.bellman.env.operations.SupplyChain.Orders;
import dev.bellman.testkit.EnvironmentContract;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SupplyChainTest extends EnvironmentContract {
    private final SupplyChain steady = new SupplyChain(0, 0, 0);

    @Override
    protected Environment<?, ?> create() {
        return new SupplyChain(0.5, 30, 0.2);
    }

    @Test
    void ordersAreLimitedByStockAndArriveAfterTheirLeadTimes() {
        steady.reset(1);
        expect(new Orders(10, 15, 50), -5, 25, 20, 20);
        expect(new Orders(0, 0, 5), -25 - 2 * 15, 45, 30, 5);
        expect(new Orders(0, 0, 30), -45 - 30 * 15, 55, 0, 30);
        expect(new Orders(0, 0, 0), -55 - 4 * 10, 55, 0, 10);
        assertThat(steady.metrics())
                .isEqualTo(Map.of("fill_rate", 65.0 / 80, "lost_tonnes", 15.0, "holding_cost", 200.0));
    }

    @Test
    void demandFollowsTheSeason() {
        SupplyChain seasonal = new SupplyChain(0.5, 30, 0);
        Chain chain = seasonal.reset(1);
        double[] demand = new double[52];
        for (int i = 0; i < demand.length; i++) {
            int week = chain.week();
            chain = seasonal.step(new Orders(0, 0, 0)).observation();
            demand[week] = chain.demand()[0];
        }
        assertThat(new double[] {demand[4], demand[17], demand[30]})
                .containsExactly(new double[] {10, 20, 30}, within(1e-9));
    }

    @Test
    void demandDoesNotDependOnTheOrders() {
        SupplyChain idle = new SupplyChain(0.5, 30, 0.2);
        SupplyChain busy = new SupplyChain(0.5, 30, 0.2);
        idle.reset(1);
        busy.reset(1);
        for (int i = 0; i < 20; i++) {
            assertThat(idle.step(new Orders(0, 0, 0)).observation().demand())
                    .containsExactly(
                            busy.step(new Orders(28, 30, 30)).observation().demand());
        }
    }

    @Test
    void theRuleFillsEachEchelonToItsLevel() {
        // The echelons hold 120, 60 and 20 tonnes, and the forecast is 20 a week.
        assertThat(new SupplyChainRule(8, 4.5, 2.25, 0.5, 0.25).apply(steady.reset(1)))
                .isEqualTo(new Orders(28, 30, 25));
    }

    private void expect(Orders orders, double reward, double... stocks) {
        Step<Chain> step = steady.step(orders);
        Chain chain = step.observation();
        assertThat(step.reward()).isEqualTo(reward);
        assertThat(new double[] {
                    chain.factory().stock(),
                    chain.warehouse().stock(),
                    chain.store().stock()
                })
                .containsExactly(stocks);
    }
}
