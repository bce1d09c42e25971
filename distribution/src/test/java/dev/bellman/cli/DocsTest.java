package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.core.config.RunSettings;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.plugin.Plugin;
import dev.bellman.core.settings.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manual says nothing that the code does not. */
class DocsTest {
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    @Test
    void theSettingsReferenceIsWhatTheSchemaGives() throws IOException {
        StringBuilder page = new StringBuilder("""
                # Settings reference

                Every key, with its default before any preset. [The command line](command-line.md#settings) says how to set them.
                This page is generated: after changing a settings record, run `mvn verify -Dbellman.docs.write`.
                """);
        table(page, "Every run", "", Schema.of(RunSettings.class));
        for (Kind<?> kind : Kind.ALL) {
            for (Plugin<?> plugin : Catalog.builtIn().all(kind)) {
                table(
                        page,
                        "`" + plugin.id() + "` (" + kind + ")\n\n"
                                + plugin.provider().description() + ".",
                        kind == Kind.PREPROCESSOR ? "" : kind.key() + ".",
                        plugin.schema());
            }
        }
        Path file = ROOT.resolve("docs/settings.md");
        if (Boolean.getBoolean("bellman.docs.write")) {
            Files.writeString(file, page);
        }
        assertThat(file).as("run mvn verify -Dbellman.docs.write").hasContent(page.toString());
    }

    @Test
    void allJavaInTheManualIsQuotedFromCodeThatIsCompiled() throws IOException {
        List<String> sources =
                files(".java").stream().map(file -> bare(read(file))).toList();
        assertThat(matches("(?s)```java\n(.*?)```"))
                .isNotEmpty()
                .allSatisfy(found -> assertThat(
                                sources.stream().anyMatch(source -> source.contains(bare(found.getValue()))))
                        .as("%s", found)
                        .isTrue());
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        assertThat(matches("]\\((?!https?:|#)([^)#]+)"))
                .isNotEmpty()
                .allSatisfy(found -> assertThat(found.getKey().resolveSibling(found.getValue()))
                        .as("%s", found)
                        .exists());
    }

    @Test
    void theFlagsForEmbeddingAreTheLaunchersAndTheBuilds() {
        List<String> flags = List.of(read(ROOT.resolve("pom.xml"))
                .replaceAll("(?s).*<bellman.jvm.flags>(.*?)</.*", "$1")
                .split(" "));
        assertThat(read(ROOT.resolve("docs/pipelines.md"))).contains(flags);
        assertThat(read(ROOT.resolve("distribution/src/main/dist/conf/jvm.options"))
                        .lines())
                .containsAll(flags);
    }

    private static void table(StringBuilder page, String title, String prefix, Schema<?> schema) {
        page.append("\n## ").append(title).append('\n');
        if (!schema.keys().isEmpty()) {
            page.append("\n| Key | Default | Takes | Meaning |\n|---|---|---|---|\n");
        }
        schema.keys()
                .forEach(key -> page.append("| `%s%s` | %s | %s | %s |\n"
                        .formatted(
                                prefix,
                                key.name(),
                                key.defaultValue().isEmpty() ? "required" : "`" + key.defaultValue() + "`",
                                key.type(),
                                key.doc())));
    }

    private static List<Map.Entry<Path, String>> matches(String pattern) throws IOException {
        return files(".md").stream()
                .flatMap(page -> Pattern.compile(pattern)
                        .matcher(read(page))
                        .results()
                        .map(match -> Map.entry(page, match.group(1))))
                .toList();
    }

    private static List<Path> files(String ending) throws IOException {
        try (Stream<Path> files = Files.find(
                ROOT,
                Integer.MAX_VALUE,
                (file, _) -> file.toString().endsWith(ending)
                        && !ROOT.relativize(file).toString().matches("(\\..*|.*target.*)"))) {
            return files.toList();
        }
    }

    private static String bare(String java) {
        return java.replaceAll("(?m)^(import|package) .*", "").replaceAll("\\s", "");
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
