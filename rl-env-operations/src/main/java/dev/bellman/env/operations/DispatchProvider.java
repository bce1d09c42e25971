package dev.bellman.env.operations;

import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.plugin.Setting;

/** Offers {@code dispatch}. */
public final class DispatchProvider implements EnvironmentProvider<DispatchProvider.Settings> {
    /** The keys under {@code env}. */
    public record Settings(
            @Setting(value = "6", min = 0, max = 24, doc = "The vehicles that seat four.")
            int cars,

            @Setting(value = "2", min = 1, max = 8, doc = "The vehicles that seat six.")
            int vans,

            @Setting(value = "36", min = 1, max = 300, doc = "The mean rate of requests over the shift.")
            double requestsPerHour) {}

    @Override
    public String id() {
        return "dispatch";
    }

    @Override
    public String description() {
        return "Send taxis to waiting riders";
    }

    @Override
    public Class<Settings> settings() {
        return Settings.class;
    }

    @Override
    public Dispatch create(Settings settings) {
        return new Dispatch(settings.cars(), settings.vans(), settings.requestsPerHour());
    }
}
