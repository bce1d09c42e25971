package dev.bellman.core.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.agent.Learner;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.config.PluginConfig;
import dev.bellman.core.config.SettingChanges;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.table.Table;
import dev.bellman.store.Json;
import dev.bellman.store.Snapshot;
import dev.bellman.store.StateFile;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.store.yaml.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The stored policy that a new run starts from. Its algorithm need not be at hand: weights go by their names. */
public final class StartingPolicy {
    private static final String WEIGHTS = "weights/";

    private final Path source;
    private final JsonNode description;
    private final Snapshot state;

    /** Reads a policy file, or the policy that a run delivers. */
    public StartingPolicy(Path source) {
        this.source = source;
        try (StateFile file = SavedPolicy.open(source)) {
            description = file.description();
            state = file.snapshot();
        }
    }

    /** Those that it was trained in, as one agent sees them. */
    public Spaces spaces() {
        return SavedPolicy.spaces(description, Optional.empty());
    }

    /** The words for its actions, if it learned from a log that has them. */
    public List<String> actionLabels() {
        return description
                .at("/settings/data/action_labels")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    /** Whether a setting changes what a policy's weights compute. */
    public static boolean shapesPolicy(String key) {
        return key.matches("preprocessors|network\\..*|algorithm\\.network\\.(?!initialization|sequence_steps).*");
    }

    /** Its own values of those settings. */
    public Layer settings() {
        return Layer.of(Value.of(Json.plain(description.path("settings")), Origin.of("the policy in " + source)))
                .filter(StartingPolicy::shapesPolicy);
    }

    /** Puts it in a model whose learner has not yet begun, and returns a sentence on what that took. */
    public String putIn(Model model, Learner learner) {
        AgentConfig agentConfig = model.agentConfig();
        SpaceMismatch.of(spaces(), agentConfig.spaces()).ifPresent(this::refuse);
        List<String> labels = agentConfig.run().data().actionLabels();
        if (!labels.isEmpty()
                && !actionLabels().isEmpty()
                && !Lists.transform(labels, Table::fold).equals(Lists.transform(actionLabels(), Table::fold))) {
            refuse("its actions are " + actionLabels() + ", and data.action_labels is " + labels);
        }
        Map<String, Long> sizes = weightSizes(Snapshot.of(model));
        List<String> changes = new SettingChanges(
                        settings().filter(key -> key.startsWith("algorithm.")),
                        SettingChanges.flatten(agentConfig.plain()))
                .toLearning();
        layerMismatch(sizes, agentConfig.algorithm().id())
                .ifPresent(layer -> refuse(layer + (changes.isEmpty() ? "" : ", as " + String.join("; ", changes))));
        changes.stream().findFirst().ifPresent(this::refuse);
        List<String> chain = description.at("/settings/preprocessors").findValuesAsText("id");
        List<String> ownChain = agentConfig.observationSpec().preprocessors().stream()
                .map(PluginConfig::id)
                .toList();
        if (!chain.equals(ownChain)) {
            refuse("its preprocessors are " + chain + ", and this run's are " + ownChain);
        }
        state.restore(model);
        learner.adoptPolicy();
        String taken = model.weightsSha256();
        learner.publish();
        if (!model.weightsSha256().equals(taken)) {
            refuse(agentConfig.algorithm().id() + " does not take over an earlier policy");
        }
        long numbers = sizes.entrySet().stream()
                .filter(each -> !isStatistic(each.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
        return String.format(
                Locale.ROOT,
                "From the %s policy in %s this run takes %,d weights%s%s. All else starts fresh: any critic, the optimizer, schedules and experience.",
                algorithm(),
                source,
                numbers,
                sizes.keySet().stream().anyMatch(StartingPolicy::isStatistic)
                        ? " and the statistics of its observations, which stay fixed"
                        : "",
                chain.isEmpty() ? "" : ", with its preprocessors " + String.join(", ", chain));
    }

    private Optional<String> layerMismatch(Map<String, Long> needed, String algorithm) {
        Map<String, Long> given = weightSizes(state);
        return Stream.concat(needed.keySet().stream(), given.keySet().stream())
                .filter(name -> !Objects.equals(needed.get(name), given.get(name)))
                .findFirst()
                .map(name -> !given.containsKey(name)
                        ? "it is a policy of " + algorithm() + " without the layer " + name + ", which " + algorithm
                                + " needs here"
                        : !needed.containsKey(name)
                                ? "it has the layer " + name + ", for which " + algorithm + " has no place here"
                                : "the layer " + name + " has " + given.get(name) + " numbers there, and "
                                        + needed.get(name) + " here");
    }

    private String algorithm() {
        return description.at("/settings/algorithm/id").asText();
    }

    private void refuse(String cause) {
        throw new InvalidInputException("Cannot start from " + source + ": " + cause + ".");
    }

    private static boolean isStatistic(String variable) {
        return variable.startsWith("observations/");
    }

    private static Map<String, Long> weightSizes(Snapshot policy) {
        Map<String, Long> sizes = new TreeMap<>();
        policy.blockSizes().forEach((name, bytes) -> {
            if (name.startsWith(WEIGHTS)) {
                sizes.put(name.substring(WEIGHTS.length()), bytes / Float.BYTES);
            }
        });
        return sizes;
    }
}
