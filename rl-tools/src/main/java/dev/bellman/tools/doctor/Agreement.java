package dev.bellman.tools.doctor;

import com.google.inject.Module;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.event.Listener;
import dev.bellman.core.run.OutputDirectory;
import dev.bellman.core.run.Runner;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * How closely one backend follows another through a run's first updates, from the same weights and on the same batches.
 *
 * @param variableGap the largest difference in any variable after the first update; relative, for values above 1
 * @param lossGap the largest difference in the loss over the first {@link #UPDATES} updates, as a share of the mean loss
 */
public record Agreement(double variableGap, double lossGap) {
    public static final int UPDATES = 20;

    /** Trains as {@code leader} says, in memory, with the backend of {@code follower} beside its own. */
    public static Agreement measure(Configuration leader, AgentConfig follower, BooleanSupplier interrupted) {
        try (NetworkBackend first = leader.agentConfig().newBackend(leader.run().threadCount());
                NetworkBackend second = follower.newBackend(follower.run().threadCount())) {
            ShadowBackend shadow = new ShadowBackend(first, second);
            Module module = binder -> binder.bind(NetworkBackend.class).toInstance(shadow);
            Listener stopper = new Listener() {
                @Override
                public boolean shouldStop() {
                    return shadow.finished();
                }
            };
            new Runner(List.of(module), List.of(stopper), interrupted).train(leader, new OutputDirectory.Nowhere());
            return shadow.agreement();
        }
    }

    /** Whether the differences are no more than rounding explains. */
    public boolean holds() {
        return variableGap <= 1e-5 && lossGap <= 1e-3;
    }
}
