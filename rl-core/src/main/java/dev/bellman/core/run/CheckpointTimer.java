package dev.bellman.core.run;

import dev.bellman.core.config.RunSettings;

/** Says when the next checkpoint is due. */
final class CheckpointTimer {
    private static final double USUAL_SECONDS = 60;
    private static final double MOST_TIME_SHARE = 0.02;

    private final RunSettings.Checkpoint settings;
    private long savedAt = System.nanoTime();
    private double savingSeconds;

    CheckpointTimer(RunSettings.Checkpoint settings) {
        this.settings = settings;
    }

    /** Whether so many intervals have passed since the last one. */
    boolean hasPassed(int intervals) {
        double interval = settings.everySeconds().orElse(Math.max(USUAL_SECONDS, savingSeconds / MOST_TIME_SHARE));
        return (System.nanoTime() - savedAt) / 1e9 >= intervals * interval;
    }

    void time(Runnable saving) {
        long start = System.nanoTime();
        saving.run();
        savedAt = System.nanoTime();
        savingSeconds = (savedAt - start) / 1e9;
    }
}
