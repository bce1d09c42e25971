package dev.bellman.api.env;

import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Space;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Simulation} as an environment. Each episode runs on a thread of its own, which takes turns with the one that steps it.
 * Use {@link #of}, or extend this to add {@link Masked}, {@link Baselines} and the like: Bellman asks those while the simulation waits
 * in {@link Decider#decide}.
 *
 * @param <O> an observation
 * @param <A> an action
 */
public abstract class SimulationEnvironment<O, A> implements Environment<O, A>, Measured, Simulation<O, A> {
    private final Space<O> observationSpace;
    private final ActionSpace<A> actionSpace;
    private @Nullable SimulatedEpisode<O, A> episode;

    protected SimulationEnvironment(Space<O> observationSpace, ActionSpace<A> actionSpace) {
        this.observationSpace = observationSpace;
        this.actionSpace = actionSpace;
    }

    public static <O, A> SimulationEnvironment<O, A> of(
            Space<O> observations, ActionSpace<A> actions, Simulation<O, A> simulation) {
        return new SimulationEnvironment<>(observations, actions) {
            @Override
            public End<O> run(long seed, Decider<O, A> agent) throws Exception {
                return simulation.run(seed, agent);
            }
        };
    }

    @Override
    public final Space<O> observationSpace() {
        return observationSpace;
    }

    @Override
    public final ActionSpace<A> actionSpace() {
        return actionSpace;
    }

    @Override
    public final O reset(long seed) {
        cancel();
        episode = new SimulatedEpisode<>();
        return episode.start(this, seed);
    }

    @Override
    public final Step<O> step(A action) {
        return Objects.requireNonNull(episode, "reset comes first").step(action);
    }

    @Override
    public Map<String, Double> metrics() {
        return episode == null ? Map.of() : episode.metrics();
    }

    /** Stops the episode under way. An override calls this too. */
    @Override
    public void close() {
        cancel();
    }

    private void cancel() {
        SimulatedEpisode<O, A> running = episode;
        episode = null;
        if (running != null) {
            running.cancel();
        }
    }
}
