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
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * A week of running a shop's heat pump, hour by hour, under varying electricity prices. The walls and floor store heat, so it can
 * be bought before it is needed. The reward is minus the bill and a charge for discomfort. Temperatures are in degrees Celsius.
 */
public final class Heating
        implements Environment<Heating.Building, Heating.Power>, Measured, Baselines<Heating.Building, Heating.Power> {
    /** The forecasts begin with the coming hour. Prices are for a kilowatt-hour. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Building(
            int hour,
            double air,
            double walls,
            @Size(FORECAST_HOURS) double[] outdoors,
            @Size(FORECAST_HOURS) double[] prices) {}

    /** The electricity that the heat pump draws in the coming hour. */
    public record Power(@Range(min = 0, max = MAX_KILOWATTS) double kilowatts) {}

    /** The weather. */
    public enum Season {
        WINTER(2),
        SPRING(9);

        private final double meanOutdoors;

        Season(double meanOutdoors) {
            this.meanOutdoors = meanOutdoors;
        }
    }

    static final double MAX_KILOWATTS = 8;
    static final int OPENS = 8;
    static final int CLOSES = 20;
    private static final int FORECAST_HOURS = 12;
    private static final int HOURS = 168;
    private static final double COMFORT_MIN = 20;
    private static final double COMFORT_MAX = 24;
    private static final double COST_PER_DEGREE_HOUR = 1;
    // Heat capacities in kilowatt-hours per degree, and conductances in kilowatts per degree.
    private static final double AIR_CAPACITY = 4;
    private static final double WALL_CAPACITY = 30;
    private static final double AIR_TO_WALLS = 2;
    private static final double AIR_TO_OUTDOORS = 0.3;
    private static final double WALLS_TO_OUTDOORS = 0.15;
    private static final double OCCUPANTS_KILOWATTS = 1.5;
    /** The usual price in each hour of the day, in cents. */
    private static final int[] TARIFF = {
        16, 15, 14, 14, 15, 18, 26, 36, 38, 32, 26, 22, 20, 19, 20, 24, 32, 42, 46, 42, 32, 26, 22, 18
    };

    private final Season season;
    private final double volatility;
    private final double[] outdoors = new double[FORECAST_HOURS];
    private final double[] prices = new double[FORECAST_HOURS];
    private Rng rng = new Rng(0);
    private int hour;
    private double air;
    private double walls;
    // How far weather and prices are from the usual, at the end of the forecast. Both persist from hour to hour.
    private double weatherDeviation;
    private double priceDeviation;
    private double bill;
    private double energy;
    private double discomfort;

    /** Prices stray from the usual by about the share {@code volatility}. */
    public Heating(Season season, double volatility) {
        this.season = season;
        this.volatility = volatility;
    }

    @Override
    public Space<Building> observationSpace() {
        return Space.of(Building.class);
    }

    @Override
    public ActionSpace<Power> actionSpace() {
        return ActionSpace.of(Power.class);
    }

    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(HOURS);
    }

    @Override
    public Building reset(long seed) {
        rng = new Rng(seed);
        hour = 0;
        walls = rng.nextDouble(18, 20);
        air = walls;
        weatherDeviation = 3 * rng.nextGaussian();
        priceDeviation = volatility * rng.nextGaussian();
        bill = 0;
        energy = 0;
        discomfort = 0;
        for (int ahead = 0; ahead < FORECAST_HOURS; ahead++) {
            extendForecast(ahead);
        }
        return observe();
    }

    @Override
    public Step<Building> step(Power power) {
        boolean open = hour >= OPENS && hour < CLOSES;
        // A heat pump gives more heat for its electricity in mild weather.
        double heat = power.kilowatts() * Math.max(1, 2.8 + 0.07 * outdoors[0]) + (open ? OCCUPANTS_KILOWATTS : 0);
        for (int quarter = 0; quarter < 4; quarter++) {
            double toWalls = AIR_TO_WALLS * (air - walls);
            air += (heat - toWalls - AIR_TO_OUTDOORS * (air - outdoors[0])) / AIR_CAPACITY / 4;
            walls += (toWalls - WALLS_TO_OUTDOORS * (walls - outdoors[0])) / WALL_CAPACITY / 4;
        }
        double cost = power.kilowatts() * prices[0];
        double degreesOff = open ? Math.abs(air - Math.clamp(air, COMFORT_MIN, COMFORT_MAX)) : 0;
        bill += cost;
        energy += power.kilowatts();
        discomfort += degreesOff;
        extendForecast((hour + FORECAST_HOURS) % 24);
        hour = (hour + 1) % 24;
        return new Step<>(observe(), -cost - COST_PER_DEGREE_HOUR * degreesOff, false);
    }

    @Override
    public Map<String, Double> metrics() {
        return Map.of("bill", bill, "kilowatt_hours", energy, "discomfort_degree_hours", discomfort);
    }

    @Override
    public Map<String, Function<Building, Power>> baselines() {
        return Map.of("rule", HeatingRule.TUNED);
    }

    /** Drops the forecast's first hour, and adds one at its end. */
    private void extendForecast(int hourOfDay) {
        weatherDeviation = 0.99 * weatherDeviation + 0.42 * rng.nextGaussian();
        priceDeviation = 0.8 * priceDeviation + 0.6 * volatility * rng.nextGaussian();
        int last = FORECAST_HOURS - 1;
        System.arraycopy(outdoors, 1, outdoors, 0, last);
        System.arraycopy(prices, 1, prices, 0, last);
        outdoors[last] =
                season.meanOutdoors + 4 * StrictMath.cos(2 * Math.PI * (hourOfDay - 15) / 24) + weatherDeviation;
        prices[last] = TARIFF[hourOfDay] / 100.0 * StrictMath.exp(priceDeviation);
    }

    private Building observe() {
        return new Building(hour, air, walls, outdoors.clone(), prices.clone());
    }
}
