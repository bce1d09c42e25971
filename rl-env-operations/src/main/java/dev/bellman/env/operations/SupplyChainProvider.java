package dev.bellman.env.operations;

import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.plugin.Setting;

/** Offers {@code supply-chain}. */
public final class SupplyChainProvider implements EnvironmentProvider<SupplyChainProvider.Settings> {
    /** The keys under {@code env}. */
    public record Settings(
            @Setting(
                    value = "0.5",
                    min = 0,
                    max = 1,
                    doc = "The share by which demand swings around its mean over a year.")
            double seasonality,

            @Setting(value = "30", min = 0, max = 51, doc = "The week of the year in which demand peaks.")
            int peakWeek,

            @Setting(
                    value = "0.2",
                    min = 0,
                    max = 1,
                    doc = "The standard deviation of the logarithm of demand around its seasonal level.")
            double noise) {}

    @Override
    public String id() {
        return "supply-chain";
    }

    @Override
    public String description() {
        return "Order for a factory, a warehouse and a store under seasonal demand";
    }

    @Override
    public Class<Settings> settings() {
        return Settings.class;
    }

    @Override
    public SupplyChain create(Settings settings) {
        return new SupplyChain(settings.seasonality(), settings.peakWeek(), settings.noise());
    }
}
