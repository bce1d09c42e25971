package dev.bellman.env.operations;

import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.plugin.Setting;

/** Offers {@code bin-packing}. */
public final class BinPackingProvider implements EnvironmentProvider<BinPackingProvider.Settings> {
    /** The keys under {@code env}. */
    public record Settings(
            @Setting(value = "120", min = 1, doc = "The jobs in an episode.")
            int jobs,

            @Setting(
                    value = "5",
                    min = 1,
                    max = BinPacking.MAX_OPEN,
                    doc = "The most started servers that take jobs; beyond it the fullest is closed.")
            int openServers,

            @Setting(value = "mixed", doc = "How often each size of job comes.")
            BinPacking.Workload workload) {}

    @Override
    public String id() {
        return "bin-packing";
    }

    @Override
    public String description() {
        return "Place arriving jobs on as few servers as possible";
    }

    @Override
    public Class<Settings> settings() {
        return Settings.class;
    }

    @Override
    public BinPacking create(Settings settings) {
        return new BinPacking(settings.jobs(), settings.openServers(), settings.workload());
    }
}
