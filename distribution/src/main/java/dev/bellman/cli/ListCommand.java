package dev.bellman.cli;

import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.plugin.Plugin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "list", description = "List the algorithms, environments and other plugins.")
final class ListCommand implements Runnable {
    @Mixin
    private PluginOptions plugins = new PluginOptions();

    @Mixin
    private Output output = new Output();

    @Override
    public void run() {
        Catalog catalog = plugins.catalog();
        Map<String, List<Map<String, String>>> data = new LinkedHashMap<>();
        for (Kind<?> kind : Kind.ALL) {
            data.put(
                    kind.plural(),
                    catalog.all(kind).stream().map(ListCommand::entry).toList());
        }
        data.put(
                "broken",
                catalog.broken().stream()
                        .<Map<String, String>>map(
                                broken -> new TreeMap<>(Map.of("source", broken.source(), "reason", broken.reason())))
                        .toList());
        output.result(data, () -> text(catalog));
    }

    private static Map<String, String> entry(Plugin<?> plugin) {
        return new TreeMap<>(
                Map.of("id", plugin.id(), "description", plugin.provider().description(), "source", plugin.source()));
    }

    private static String text(Catalog catalog) {
        StringBuilder text = new StringBuilder();
        for (Kind<?> kind : Kind.ALL) {
            section(
                    text,
                    kind.plural(),
                    catalog.all(kind).stream()
                            .map(plugin ->
                                    List.of(plugin.id(), plugin.provider().description()))
                            .toList());
        }
        section(
                text,
                "broken plugins",
                catalog.broken().stream()
                        .map(broken -> List.of(broken.source() + ": " + broken.reason()))
                        .toList());
        return text.append("'rl describe ID' shows the settings of each.").toString();
    }

    private static void section(StringBuilder text, String title, List<List<String>> rows) {
        if (!rows.isEmpty()) {
            text.append(String.format(Locale.ROOT, "%S%n%s%n", title, Output.table("  ", rows)));
        }
    }
}
