package dev.bellman.env.operations;

import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.plugin.Setting;

/** Offers {@code heating}. */
public final class HeatingProvider implements EnvironmentProvider<HeatingProvider.Settings> {
    /** The keys under {@code env}. */
    public record Settings(
            @Setting(value = "winter", doc = "The weather: a mean of 2 degrees Celsius in winter, and 9 in spring.")
            Heating.Season season,

            @Setting(
                    value = "0.3",
                    min = 0,
                    max = 1,
                    doc = "The standard deviation of the logarithm of prices around their daily pattern.")
            double volatility) {}

    @Override
    public String id() {
        return "heating";
    }

    @Override
    public String description() {
        return "Heat a building under varying electricity prices";
    }

    @Override
    public Class<Settings> settings() {
        return Settings.class;
    }

    @Override
    public Heating create(Settings settings) {
        return new Heating(settings.season(), settings.volatility());
    }
}
