package dev.bellman.cli;

import dev.bellman.report.TextTable;
import dev.bellman.store.Json;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command's two streams: results on standard output, as text or as one JSON object, and all else on standard error. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class Output {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(names = "--json", description = "Print the result as one JSON object.")
    private boolean json;

    PrintWriter err() {
        return command.commandLine().getErr();
    }

    void notice(String message) {
        err().println(message);
    }

    /** Prints {@code data} if JSON was asked for, and {@code text} otherwise. */
    void result(Map<String, ?> data, Supplier<String> text) {
        command.commandLine()
                .getOut()
                .println(json ? Json.tree(data).toString() : text.get().stripTrailing());
    }

    /** Rows as lines whose columns are aligned. */
    static String table(String indent, List<List<String>> rows) {
        return TextTable.lines(rows, Integer.MAX_VALUE)
                .map(line -> indent + line + System.lineSeparator())
                .collect(Collectors.joining());
    }
}
