package dev.bellman.tools.export;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.backend.Exporter;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.config.PluginConfig;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.policy.Model;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.run.Version;
import dev.bellman.store.AtomicFile;
import dev.bellman.store.OutputFile;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A policy that was written as an ONNX file, or as a portable one for {@code rl-runtime}.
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

    /** The kind of file that a name asks for. */
    public static OutputFile kind(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        if (!name.endsWith(".onnx") && !name.endsWith(".policy")) {
            throw new InvalidInputException("Cannot export to " + file + ": name a file that ends in .onnx or .policy");
        }
        return name.endsWith(".onnx") ? OutputFile.ONNX : OutputFile.PORTABLE;
    }

    /** Writes {@code file}, replacing any that is there, once it is known to choose the policy's actions. */
    public static Export write(Catalog catalog, SavedPolicy policy, Path file) {
        return kind(file) == OutputFile.ONNX ? onnx(catalog, policy, file) : portable(policy, file);
    }

    private static Export portable(SavedPolicy policy, Path file) {
        try (Model model = policy.load(1)) {
            Map<String, String> metadata = origin(model);
            byte[] bytes = PortableWriter.write(model, metadata);
            int checked = PortableCheck.run(bytes, model);
            AtomicFile.write(file, channel -> Channels.newOutputStream(channel).write(bytes));
            Spaces spaces = model.agentConfig().spaces();
            Map<String, String> inputs = new LinkedHashMap<>(
                    Map.of("observation", spaces.observations().toString()));
            if (spaces.masked()) {
                inputs.put("legal", "which actions are legal");
            }
            return new Export(file, inputs, Map.of("action", spaces.actions().toString()), metadata, checked);
        }
    }

    private static Map<String, String> origin(Model model) {
        Map<String, String> metadata = new TreeMap<>(Map.of(
                "algorithm", model.agentConfig().algorithm().id(),
                "bellman_version", Version.current(),
                "weights_sha256", model.weightsSha256()));
        List<String> words = model.agentConfig().run().data().actionLabels();
        if (!words.isEmpty() && model.agentConfig().spaces().actions() instanceof Discrete) {
            metadata.put("labels/action", csvRow(words));
        }
        return metadata;
    }

    private static String csvRow(List<String> labels) {
        return labels.stream()
                .map(label -> label.matches("[^,\"\r\n]*") ? label : '"' + label.replace("\"", "\"\"") + '"')
                .collect(Collectors.joining(","));
    }

    private static Export onnx(Catalog catalog, SavedPolicy policy, Path file) {
        Exporter exporter = catalog.all(Kind.BACKEND).stream()
                .flatMap(plugin -> plugin.provider() instanceof Exporter able ? Stream.of(able) : Stream.empty())
                .findFirst()
                .orElseThrow(() -> new BellmanException("No backend that can export is installed"));
        try (Model model = policy.load(1)) {
            ExportedPreprocessors preprocessors = ExportedPreprocessors.of(
                    policy.agentConfig().spaces().observations(),
                    model.preprocessing().stages());
            PolicyGraph graph = new PolicyGraph(model, preprocessors);
            Map<String, String> metadata = metadata(model, preprocessors, graph);
            byte[] bytes = exporter.export(graph::ports, model.backend()::read, metadata);
            int checked = OnnxCheck.run(exporter, bytes, model, preprocessors, graph);
            AtomicFile.write(file, channel -> Channels.newOutputStream(channel).write(bytes));

            Exporter.Ports oneRow = graph.ports(1);
            Map<String, String> inputs = new LinkedHashMap<>();
            oneRow.inputs().forEach(node -> inputs.put(((Op.Input) node.op()).name(), signature(node)));
            Map<String, String> outputs = new LinkedHashMap<>();
            oneRow.outputs().forEach((name, node) -> outputs.put(name, signature(node)));
            return new Export(file, inputs, outputs, metadata, checked);
        }
    }

    private static Map<String, String> metadata(Model model, ExportedPreprocessors preprocessors, PolicyGraph graph) {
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
        if (model.isRecurrent()) {
            duties.add(
                    "Pass zeros as state at the start of an episode and after a lost life, and otherwise the next_state of the step before.");
        }
        if (graph.maskInputs().size() > 1) {
            duties.add(
                    "If what is legal in a part depends on the parts before it, run the file once for each part, with that part's mask made for the parts already chosen.");
        }
        if (model.samples() && agentConfig.task().actions() instanceof RecordSpace) {
            duties.add(
                    "Sample each part in turn from its probabilities, or its mean and deviation: the policy was scored that way, not by the output actions. Later parts are given the most likely earlier ones, unless their masks allow only what was drawn.");
        } else if (model.samples() && graph.ports(1).outputs().containsKey("unsquashed_mean")) {
            duties.add(
                    "Sample each action from the normal distribution of unsquashed_mean and unsquashed_deviation, take its tanh, and stretch -1 to 1 over its box: the policy was scored that way, not by the output action.");
        } else if (model.samples()) {
            duties.add(
                    agentConfig.task().actions() instanceof Box
                            ? "Sample each action from the normal distribution of mean and deviation, and clip it to its box: the policy was scored that way, not by the output action."
                            : "Sample each action from probabilities: the policy was scored that way, not by the output action.");
        }
        if (agentConfig.run().eval().epsilon() > 0) {
            duties.add("Take a random legal action with the chance "
                    + agentConfig.run().eval().epsilon() + ", as the policy did when it was scored.");
        }
        Map<String, String> metadata = origin(model);
        metadata.putAll(Map.of(
                "history_frames",
                Integer.toString(preprocessors.frames()),
                "caller_preprocessors",
                String.join(",", skipped),
                CALLER_MUST,
                String.join(" ", duties)));
        Map.of(
                        "observation/",
                        preprocessors.space(),
                        "action/",
                        agentConfig.spaces().actions())
                .forEach((prefix, space) -> {
                    if (space instanceof RecordSpace) {
                        space.elements().stream()
                                .filter(element -> !element.labels().isEmpty())
                                .forEach(element ->
                                        metadata.put("labels/" + prefix + element.name(), csvRow(element.labels())));
                    }
                });
        return metadata;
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
