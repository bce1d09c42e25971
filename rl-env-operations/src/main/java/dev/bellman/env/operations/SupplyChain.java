package dev.bellman.env.operations;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Baselines;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Measured;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Range;
import dev.bellman.api.space.Size;
import dev.bellman.api.space.Space;
import java.util.Arrays;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * A factory supplies a warehouse, which supplies a store, week by week. Demand is seasonal, and what the store cannot meet is
 * lost. The reward is minus the cost of stock and of lost sales. Quantities are in tonnes.
 */
public final class SupplyChain
        implements Environment<SupplyChain.Chain, SupplyChain.Orders>,
                Measured,
                Baselines<SupplyChain.Chain, SupplyChain.Orders> {
    /** A stage's stock, and what is on its way there: {@code due[0]} arrives for next week's demand and orders. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Stage(double stock, @Size(MAX_LEAD_WEEKS) double[] due) {
        double position() {
            double position = stock;
            for (double tonnes : due) {
                position += tonnes;
            }
            return position;
        }

        /** A week later, with {@code sent} gone and {@code ordered} on its way. */
        Stage next(double sent, double ordered, int leadWeeks) {
            double[] coming = Arrays.copyOf(due, MAX_LEAD_WEEKS + 1);
            coming[leadWeeks - 1] += ordered;
            return new Stage(stock - sent + coming[0], Arrays.copyOfRange(coming, 1, coming.length));
        }
    }

    /** The week of the year, from 0, and the last weeks' demand, newest first. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Chain(int week, @Size(4) double[] demand, Stage factory, Stage warehouse, Stage store) {}

    /** What each stage orders. The warehouse and the store get at most what their supplier has in stock. */
    public record Orders(
            @Range(min = 0, max = MAX_PRODUCTION) double factory,
            @Range(min = 0, max = MAX_SHIPMENT) double warehouse,
            @Range(min = 0, max = MAX_SHIPMENT) double store) {}

    static final double MEAN_DEMAND = 20;
    static final double MAX_PRODUCTION = 28;
    static final double MAX_SHIPMENT = 50;
    private static final int MAX_LEAD_WEEKS = 2;
    private static final int WEEKS = 104;
    private static final int FACTORY_LEAD_WEEKS = 3;
    private static final int WAREHOUSE_LEAD_WEEKS = 2;
    private static final int STORE_LEAD_WEEKS = 1;
    // For a tonne that is left at a stage at the end of a week.
    private static final double FACTORY_HOLDING_COST = 1;
    private static final double WAREHOUSE_HOLDING_COST = 2;
    private static final double STORE_HOLDING_COST = 4;
    private static final double LOST_SALE_COST = 30;

    private final double seasonality;
    private final int peakWeek;
    private final double noise;
    private Rng rng = new Rng(0);
    private Chain chain = start(0);
    /** The logarithm of demand over its seasonal level. It persists from week to week. */
    private double deviation;

    private double demanded;
    private double sold;
    private double holdingCost;

    /** Demand swings by the share {@code seasonality} around its mean, and strays from that by about the share {@code noise}. */
    public SupplyChain(double seasonality, int peakWeek, double noise) {
        this.seasonality = seasonality;
        this.peakWeek = peakWeek;
        this.noise = noise;
    }

    @Override
    public Space<Chain> observationSpace() {
        return Space.of(Chain.class);
    }

    @Override
    public ActionSpace<Orders> actionSpace() {
        return ActionSpace.of(Orders.class);
    }

    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(WEEKS);
    }

    @Override
    public Chain reset(long seed) {
        rng = new Rng(seed);
        deviation = 0;
        demanded = 0;
        sold = 0;
        holdingCost = 0;
        chain = start(rng.nextInt(52));
        return chain;
    }

    @Override
    public Step<Chain> step(Orders orders) {
        deviation = 0.6 * deviation + 0.8 * noise * rng.nextGaussian();
        double demand = seasonalDemand(chain.week()) * StrictMath.exp(deviation);
        double sales = Math.min(demand, chain.store().stock());
        double toStore = Math.min(orders.store(), chain.warehouse().stock());
        double toWarehouse = Math.min(orders.warehouse(), chain.factory().stock());
        double holding = FACTORY_HOLDING_COST * (chain.factory().stock() - toWarehouse)
                + WAREHOUSE_HOLDING_COST * (chain.warehouse().stock() - toStore)
                + STORE_HOLDING_COST * (chain.store().stock() - sales);
        demanded += demand;
        sold += sales;
        holdingCost += holding;

        double[] past = chain.demand();
        chain = new Chain(
                (chain.week() + 1) % 52,
                new double[] {demand, past[0], past[1], past[2]},
                chain.factory().next(toWarehouse, orders.factory(), FACTORY_LEAD_WEEKS),
                chain.warehouse().next(toStore, toWarehouse, WAREHOUSE_LEAD_WEEKS),
                chain.store().next(sales, toStore, STORE_LEAD_WEEKS));
        return new Step<>(chain, -holding - LOST_SALE_COST * (demand - sales), false);
    }

    @Override
    public Map<String, Double> metrics() {
        return Map.of(
                "fill_rate",
                demanded == 0 ? 1 : sold / demanded,
                "lost_tonnes",
                demanded - sold,
                "holding_cost",
                holdingCost);
    }

    @Override
    public Map<String, Function<Chain, Orders>> baselines() {
        return Map.of("rule", SupplyChainRule.TUNED);
    }

    private double seasonalDemand(int week) {
        return MEAN_DEMAND * (1 + seasonality * StrictMath.cos(2 * Math.PI * (week - peakWeek) / 52));
    }

    /** A chain in which the season's demand has been flowing steadily. */
    private Chain start(int week) {
        double flow = seasonalDemand(week);
        return new Chain(
                week,
                new double[] {flow, flow, flow, flow},
                new Stage(flow, new double[] {flow, flow}),
                new Stage(flow, new double[] {flow, 0}),
                new Stage(flow, new double[] {0, 0}));
    }
}
