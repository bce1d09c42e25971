package dev.bellman.core.event;

import java.nio.file.Path;
import java.util.Optional;

/** Receives a run's events. It is called on the thread that trains, so a slow listener slows the run. */
public interface Listener {
    /**
     * A run that is about to take its first step.
     *
     * @param title "dqn on cartpole", say
     * @param device where its graphs run
     * @param folder where it is stored, if anywhere
     * @param steps the steps already taken, above 0 if it was resumed
     * @param lastStep the steps at which it ends unless it passes first; 0 for a planner, which takes none
     */
    record Start(String title, String device, Optional<Path> folder, long steps, long lastStep) {}

    default void started(Start start) {}

    /** Something that the user should know, but that stops nothing. */
    default void notice(String message) {}

    /** A training episode has ended. */
    default void episode(Episode episode) {}

    /** Called up to ten times a second, and once when training ends. */
    default void progress(Progress progress) {}

    /** The policy was evaluated during training. */
    default void evaluated(long steps, Evaluation evaluation) {}

    /** Asked after each {@link #progress} and {@link #evaluated}. If true, the run ends as if its budget were spent. */
    default boolean shouldStop() {
        return false;
    }
}
