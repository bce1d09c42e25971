package dev.bellman.store;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.TransitionModel;
import java.util.Optional;
import java.util.function.Function;

/** A policy beside its environment, for a {@link Reporter} to show. */
public interface Playback {
    /** Sees an episode's first state and each one after it. */
    @FunctionalInterface
    interface Viewer {
        /** Returns whether to play on. */
        boolean see(Environment<?, ?> environment, boolean last);
    }

    /** Lends a copy of the environment to {@code job}. */
    <T> T inspect(Function<Environment<?, ?>, T> job);

    /** Plays the first of the episodes on which the policy's result is measured. */
    void play(Viewer viewer);

    /** The probability of each action, state by state. Empty if the policy depends on earlier observations too. */
    Optional<double[]> probabilities(TransitionModel dynamics);

    double discount();
}
