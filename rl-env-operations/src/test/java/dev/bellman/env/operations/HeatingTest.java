package dev.bellman.env.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.env.operations.Heating.Building;
import dev.bellman.env.operations.Heating.Power;
import dev.bellman.env.operations.Heating.Season;
import dev.bellman.testkit.EnvironmentContract;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HeatingTest extends EnvironmentContract {
    private final Heating heating = new Heating(Season.WINTER, 0.3);

    @Override
    protected Environment<?, ?> create() {
        return new Heating(Season.WINTER, 0.3);
    }

    @Test
    void anHourOfHeatingWarmsTheAirAndCostsItsElectricity() {
        heating.reset(1);
        // From 19.4995 degrees, with -7.2389 outdoors: 4 kW give 9.1731 kW of heat, at 0.33192 for a kilowatt-hour.
        Step<Building> step = heating.step(new Power(4));
        assertThat(step.observation().air()).isCloseTo(19.7091, within(1e-4));
        assertThat(step.observation().walls()).isCloseTo(19.3755, within(1e-4));
        assertThat(step.reward()).isCloseTo(-1.3277, within(1e-4));
        assertThat(heating.metrics())
                .isEqualTo(Map.of("bill", -step.reward(), "kilowatt_hours", 4.0, "discomfort_degree_hours", 0.0));
    }

    @Test
    void coldCostsOnlyWhileTheShopIsOpen() {
        heating.reset(1);
        for (int hour = 0; hour < 24; hour++) {
            Step<Building> step = heating.step(new Power(0));
            assertThat(step.observation().air()).isLessThan(19);
            assertThat(step.reward())
                    .isCloseTo(hour >= 8 && hour < 20 ? step.observation().air() - 20 : 0, within(1e-9));
        }
    }

    @Test
    void theForecastComesTrueWhateverThePower() {
        Building first = heating.reset(1);
        for (int hour = 1; hour < 12; hour++) {
            Building now = heating.step(new Power(hour % 8)).observation();
            assertThat(now.prices()[0]).isEqualTo(first.prices()[hour]);
            assertThat(now.outdoors()[0]).isEqualTo(first.outdoors()[hour]);
        }
    }

    @Test
    void withoutVolatilityPricesFollowTheTariff() {
        Heating calm = new Heating(Season.SPRING, 0);
        assertThat(calm.reset(1).prices()).startsWith(0.16, 0.15).endsWith(0.22);
        assertThat(calm.step(new Power(0)).observation().prices())
                .startsWith(0.15)
                .endsWith(0.22, 0.20);
    }

    @Test
    void theRulePreheatsAndStoresCheapHeat() {
        HeatingRule rule = new HeatingRule(21, 2, 5, 2, 0.8, 23);
        double[] flat = {0.3, 0.3};
        assertThat(rule.apply(new Building(5, 20, 20, flat, flat))).isEqualTo(new Power(0));
        assertThat(rule.apply(new Building(6, 20, 20, flat, flat))).isEqualTo(new Power(2));
        assertThat(rule.apply(new Building(5, 20, 20, flat, new double[] {0.1, 0.3})))
                .isEqualTo(new Power(6));
    }
}
