package dev.bellman.cli;

import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.tools.export.Export;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Write a run's policy as a file for rl-runtime or for ONNX.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ExportCommand implements Runnable {
    @Parameters(paramLabel = "RUN", description = "The run's folder, or a policy file.")
    private Path run;

    @Option(
            names = "--out",
            required = true,
            paramLabel = "FILE",
            description = "The file to write, ending in .policy or .onnx.")
    private Path out;

    @Option(names = "--last", description = "Use the run's last policy, not its best.")
    private boolean last;

    @Mixin
    private PluginOptions plugins = new PluginOptions();

    @Mixin
    private Output output = new Output();

    @Override
    public void run() {
        Export.kind(out).check(out, "--out");
        Catalog catalog = plugins.catalog();
        Path policy = SavedPolicy.file(run, last);
        Export export = Export.write(catalog, SavedPolicy.read(policy, catalog, List.of()), out);
        Map<String, Object> data = new LinkedHashMap<>();
        data.put("file", export.file().toString());
        data.put("inputs", export.inputs());
        data.put("outputs", export.outputs());
        data.put("metadata", export.metadata());
        data.put("checked_observations", export.checked());
        output.result(data, () -> text(export));
    }

    private static String text(Export export) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("File", export.file().toString()));
        export.inputs().forEach((name, type) -> rows.add(List.of("Input", name + ": " + type)));
        export.outputs().forEach((name, type) -> rows.add(List.of("Output", name + ": " + type)));
        String duties = export.metadata().getOrDefault(Export.CALLER_MUST, "");
        if (!duties.isEmpty()) {
            rows.add(List.of("The caller must", duties));
        }
        rows.add(List.of("Checked", "the same actions as the run's policy on " + export.checked() + " observations"));
        return Output.table("", rows);
    }
}
