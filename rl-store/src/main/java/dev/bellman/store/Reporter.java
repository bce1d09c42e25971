package dev.bellman.store;

import java.nio.file.Path;
import java.util.function.Consumer;

/** Writes a run's report. The trainer finds it as a service, and does without a report if there is none. */
public interface Reporter {
    /** Stores the parts of a report that need the policy and its environment. What cannot be made is only a notice. */
    void storeAssets(Path run, Playback playback, double trainSeconds, Consumer<String> notices);

    /** Writes the report from the run's folder alone. */
    void write(RunFolder run);
}
