package dev.bellman.sweep.worker;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where one trial of a sweep lies. Its state is all in files, so any process that can reach the folder can carry it on.
 *
 * @param name the run's folder within the sweep's: its setting's folder, then its seed
 */
public record TrialFolder(Path sweep, String name) {
    private static final String SEED = "/seed-";

    public static TrialFolder of(Path sweep, String setting, long seed) {
        return new TrialFolder(sweep, "trials/" + setting + SEED + seed);
    }

    public long seed() {
        return Long.parseLong(name.substring(name.lastIndexOf(SEED) + SEED.length()));
    }

    public Path run() {
        return sweep.resolve(name);
    }

    /** The resolved settings that all seeds share. */
    public Path settings() {
        return run().resolveSibling("settings.yaml");
    }

    /** Holds the reason, if the trial has failed. */
    public Path failure() {
        return sweep.resolve(name + ".failed");
    }

    public void fail(String reason) throws IOException {
        Files.write(failure(), reason.getBytes(StandardCharsets.UTF_8));
    }
}
