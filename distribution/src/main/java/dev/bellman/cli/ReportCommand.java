package dev.bellman.cli;

import dev.bellman.report.Report;
import dev.bellman.store.OutputFile;
import dev.bellman.store.RunFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "report", description = "Write one HTML page about one run or several, finished or not.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ReportCommand implements Runnable {
    @Parameters(paramLabel = "RUN", arity = "1..*", description = "The runs' folders.")
    private List<Path> runs;

    @Option(
            names = "--out",
            paramLabel = "FILE.html",
            description =
                    "Where to write it (default: report.html in the run's folder, or runs.html here for several).")
    private @Nullable Path out;

    @Mixin
    private Output output = new Output();

    @Override
    public void run() {
        Path usual = runs.size() == 1 ? RunFolder.existing(runs.getFirst()).report() : Path.of("runs.html");
        Path file = Objects.requireNonNullElse(out, usual);
        OutputFile.REPORT.check(file, out == null ? "The report" : "--out");
        List<String> tasks = Report.write(runs, file);
        if (tasks.size() > 1) {
            output.notice("The runs are of " + tasks.size() + " tasks, whose returns are shown apart: "
                    + String.join("; ", tasks));
        }
        output.result(Map.of("report", file.toString()), file::toString);
    }
}
