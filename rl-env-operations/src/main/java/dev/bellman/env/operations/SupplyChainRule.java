package dev.bellman.env.operations;

import dev.bellman.env.operations.SupplyChain.Chain;
import dev.bellman.env.operations.SupplyChain.Orders;
import java.util.function.Function;

/**
 * Echelon base stock (Clark and Scarf, 1960): each stage orders enough to bring all that is at it, below it or on its way there
 * up to a level. The levels are in weeks of forecast demand.
 *
 * @param factoryWeeks the factory's level
 * @param warehouseWeeks the warehouse's level
 * @param storeWeeks the store's level
 * @param lastWeek the forecast's weight on last week's demand
 * @param lastMonth its weight on the mean of four weeks; the rest is on the yearly mean
 */
record SupplyChainRule(double factoryWeeks, double warehouseWeeks, double storeWeeks, double lastWeek, double lastMonth)
        implements Function<Chain, Orders> {
    static final SupplyChainRule TUNED = new SupplyChainRule(9.2, 4.9, 2.4, 0.5, 0.3);

    @Override
    public Orders apply(Chain chain) {
        double[] demand = chain.demand();
        double month = (demand[0] + demand[1] + demand[2] + demand[3]) / 4;
        double forecast =
                lastWeek * demand[0] + lastMonth * month + (1 - lastWeek - lastMonth) * SupplyChain.MEAN_DEMAND;
        double store = chain.store().position();
        double warehouse = store + chain.warehouse().position();
        double factory = warehouse + chain.factory().position();
        return new Orders(
                Math.clamp(factoryWeeks * forecast - factory, 0, SupplyChain.MAX_PRODUCTION),
                Math.clamp(warehouseWeeks * forecast - warehouse, 0, SupplyChain.MAX_SHIPMENT),
                Math.clamp(storeWeeks * forecast - store, 0, SupplyChain.MAX_SHIPMENT));
    }
}
