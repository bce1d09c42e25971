package dev.bellman.env.operations;

import dev.bellman.env.operations.Heating.Building;
import dev.bellman.env.operations.Heating.Power;
import java.util.Arrays;
import java.util.function.Function;

/**
 * A proportional thermostat with a night setback, which preheats before opening and stores heat when electricity is cheap.
 *
 * @param setpoint the target while the shop is open
 * @param gain kilowatts for each degree below the target
 * @param setback how much lower the target is at night
 * @param preheatHours how long before opening the setback ends
 * @param cheap the share of the forecast's mean price below which electricity counts as cheap
 * @param cheapSetpoint the target while it is cheap
 */
record HeatingRule(
        double setpoint, double gain, double setback, double preheatHours, double cheap, double cheapSetpoint)
        implements Function<Building, Power> {
    static final HeatingRule TUNED = new HeatingRule(21.5, 1.5, 6, 4, 0.75, 25);

    @Override
    public Power apply(Building building) {
        boolean day = building.hour() >= Heating.OPENS - preheatHours && building.hour() < Heating.CLOSES;
        double target = day ? setpoint : setpoint - setback;
        double[] prices = building.prices();
        if (prices[0] < cheap * Arrays.stream(prices).sum() / prices.length) {
            target = cheapSetpoint;
        }
        return new Power(Math.clamp(gain * (target - building.air()), 0, Heating.MAX_KILOWATTS));
    }
}
