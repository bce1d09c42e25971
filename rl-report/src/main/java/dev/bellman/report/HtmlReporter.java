package dev.bellman.report;

import dev.bellman.store.Playback;
import dev.bellman.store.Reporter;
import dev.bellman.store.RunFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Gives every stored run its {@code report.html}. */
public final class HtmlReporter implements Reporter {
    @Override
    public void storeAssets(Path run, Playback playback, double trainSeconds, Consumer<String> notices) {
        ReportAssets.store(run, playback, trainSeconds, notices);
    }

    @Override
    public void write(RunFolder run) {
        Report.write(List.of(run.path()), run.report());
    }
}
