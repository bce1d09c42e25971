package dev.bellman.tools.export;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.backend.Exporter;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.space.Box;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.config.PluginConfig;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.policy.Model;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.run.Version;
import dev.bellman.store.AtomicFile;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A policy that was written as an ONNX file.
 *
 * @param inputs the type and shape of each input, by name and in order
 * @param outputs likewise
 * @param metadata what the file says of itself
 * @param checked the number of observations on which the file and the policy chose alike
 */
public record Export(
        Path file, Map<String, String> inputs, Map<String, String> outputs, Map<String, String> metadata, int checked) {
    /** The key in the metadata of the sentences that say what a caller must do to act as the policy does. */
    public static final String CALLER_MUST = "caller_must";

    /** Writes {@code file}, replacing any that is there, once it is known to choose the policy's actions. */
    public static Export write(Catalog catalog, SavedPolicy policy, Path file) {
        if (!file.toString().toLowerCase(Locale.ROOT).endsWith(".onnx")) {
            throw new InvalidInputException("Cannot export to " + file + ": name a file that ends in .onnx");
        }
        Exporter exporter = catalog.all(Kind.BACKEND).stream()
                .flatMap(plugin -> plugin.provider() instanceof Exporter able ? Stream.of(able) : Stream.empty())
                .findFirst()
                .orElseThrow(() -> new BellmanException("No backend that can export is installed"));
        try (Model model = policy.load(1)) {
            ExportedPreprocessors preprocessors = ExportedPreprocessors.of(
                    policy.agentConfig().spaces().observations(),
                    model.preprocessing().stages());
            PolicyGraph graph = new PolicyGraph(model, preprocessors);
            Map<String, String> metadata = metadata(model, preprocessors);
            byte[] bytes = exporter.export(graph::ports, model.backend()::read, metadata);
            int checked = SelfCheck.run(exporter, bytes, model, preprocessors);
            AtomicFile.write(file, channel -> Channels.newOutputStream(channel).write(bytes));

            Exporter.Ports oneRow = graph.ports(1);
            Map<String, String> inputs = new LinkedHashMap<>();
            oneRow.inputs().forEach(node -> inputs.put(((Op.Input) node.op()).name(), signature(node)));
            Map<String, String> outputs = new LinkedHashMap<>();
            oneRow.outputs().forEach((name, node) -> outputs.put(name, signature(node)));
            return new Export(file, inputs, outputs, metadata, checked);
        }
    }

    private static Map<String, String> metadata(Model model, ExportedPreprocessors preprocessors) {
        AgentConfig agentConfig = model.agentConfig();
        List<String> skipped = agentConfig.observationSpec().preprocessors().stream()
                .limit(preprocessors.skipped())
                .map(PluginConfig::id)
                .toList();
        List<String> duties = new ArrayList<>();
        if (!skipped.isEmpty()) {
            duties.add("Put each observation through " + String.join(", then ", skipped) + " first.");
        }
        if (preprocessors.frames() > 1) {
            duties.add("Stack the latest " + preprocessors.frames()
                    + " observations along axis 1, oldest first; an episode's first stands in for those before it.");
        }
        if (model.samples()) {
            duties.add(
                    agentConfig.spaces().actions() instanceof Box
                            ? "Sample each action from the normal distribution of mean and deviation, and clip it to its box: the policy was scored that way, not by the output action."
                            : "Sample each action from probabilities: the policy was scored that way, not by the output action.");
        }
        if (agentConfig.run().eval().epsilon() > 0) {
            duties.add("Take a random legal action with the chance "
                    + agentConfig.run().eval().epsilon() + ", as the policy did when it was scored.");
        }
        return new TreeMap<>(Map.of(
                "algorithm",
                agentConfig.algorithm().id(),
                "bellman_version",
                Version.current(),
                "weights_sha256",
                model.weightsSha256(),
                "history_frames",
                Integer.toString(preprocessors.frames()),
                "caller_preprocessors",
                String.join(",", skipped),
                CALLER_MUST,
                String.join(" ", duties)));
    }

    private static String signature(Node oneRow) {
        String type =
                switch (oneRow.type()) {
                    case FLOAT -> "float32";
                    case INT -> "int32";
                    case BYTE -> "uint8";
                };
        return type + oneRow.shape().toString().replaceFirst("1", "batch");
    }
}
