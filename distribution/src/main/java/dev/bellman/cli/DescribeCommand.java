package dev.bellman.cli;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.plugin.Preset;
import dev.bellman.core.config.RunSettings;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.plugin.Plugin;
import dev.bellman.core.settings.Schema;
import dev.bellman.core.settings.Suggestions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "describe", description = "Show a plugin's settings, other names and presets.")
final class DescribeCommand implements Runnable {
    private static final String RUN = "run";
    private static final int MOST_ALIASES_SHOWN = 12;

    @Parameters(
            paramLabel = "ID",
            arity = "0..1",
            description = "A name from 'rl list', or 'run' (the default) for the settings of every run.")
    private String id = RUN;

    @Mixin
    private PluginOptions plugins = new PluginOptions();

    @Mixin
    private Output output = new Output();

    @Override
    public void run() {
        if (id.equalsIgnoreCase(RUN)) {
            show(
                    new Description(
                            RUN,
                            "The settings of every run",
                            Schema.of(RunSettings.class).keys(),
                            List.of(),
                            List.of()),
                    "");
            return;
        }
        Catalog catalog = plugins.catalog();
        Plugin<?> plugin = Kind.ALL.stream()
                .<Plugin<?>>flatMap(kind -> catalog.lookUp(kind, id).map(Catalog.Match::plugin).stream())
                .findFirst()
                .orElseThrow(() -> new InvalidInputException("There is no plugin " + Suggestions.quote(id) + ". "
                        + Suggestions.nearest(
                                id,
                                Kind.ALL.stream()
                                        .flatMap(kind -> catalog.names(kind).stream())
                                        .toList(),
                                "'rl list' shows all.")));
        List<Preset> presets =
                switch (plugin.provider()) {
                    case EnvironmentProvider<?> environment -> environment.presets();
                    case AlgorithmProvider<?> algorithm -> algorithm.presets();
                    default -> List.of();
                };
        show(
                new Description(
                        plugin.id(),
                        plugin.provider().description(),
                        plugin.schema().keys(),
                        plugin.provider().aliases().keySet().stream().sorted().toList(),
                        presets),
                plugin.kind().equals(Kind.PREPROCESSOR) ? "" : plugin.kind().key() + ".");
    }

    private void show(Description description, String prefix) {
        List<Map<String, String>> keys = description.keys().stream()
                .<Map<String, String>>map(key -> new TreeMap<>(Map.of(
                        "key",
                        prefix + key.name(),
                        "type",
                        key.type(),
                        "default",
                        key.defaultValue(),
                        "doc",
                        key.doc())))
                .toList();
        output.result(
                new TreeMap<>(Map.of(
                        "id",
                        description.id(),
                        "description",
                        description.summary(),
                        "settings",
                        keys,
                        "aliases",
                        description.aliases(),
                        "presets",
                        description.presets())),
                () -> text(description, prefix));
    }

    private static String text(Description description, String prefix) {
        StringBuilder text = new StringBuilder(description.id() + ": " + description.summary() + "\n");
        List<String> aliases = description.aliases();
        if (!aliases.isEmpty()) {
            String more = aliases.size() > MOST_ALIASES_SHOWN
                    ? " and " + (aliases.size() - MOST_ALIASES_SHOWN) + " more (see --json)"
                    : "";
            text.append(aliases.stream()
                    .limit(MOST_ALIASES_SHOWN)
                    .collect(Collectors.joining(", ", "Also known as ", more + "\n")));
        }
        text.append(description.keys().isEmpty() ? "\nIt has no settings.\n" : "\nSETTINGS\n");
        for (Schema.Key key : description.keys()) {
            String value = key.defaultValue().isEmpty() ? " (required)" : " = " + key.defaultValue();
            text.append("  " + prefix + key.name() + value + "\n      " + key.doc() + "\n      (" + key.type() + ")\n");
        }
        for (Preset preset : description.presets()) {
            String title = preset.algorithm().equals(Preset.ANY)
                    ? "for every algorithm"
                    : "'" + preset.name() + "' for " + preset.algorithm();
            text.append("\nPRESET " + title + "\n" + preset.yaml().indent(2));
        }
        return text.toString();
    }

    private record Description(
            String id, String summary, List<Schema.Key> keys, List<String> aliases, List<Preset> presets) {}
}
