package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.core.Pipeline;
import dev.bellman.core.plugin.Catalog;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The API of rl-core is what its published Javadoc shows, and a user needs nothing else of it. */
class CoreApiTest {
    private static final Path SOURCES = Path.of("../rl-core/src/main/java");
    private static final Pattern CORE_TYPE =
            Pattern.compile("dev\\.bellman\\.(core|store|report|sweep|tools)\\.([a-z]+\\.)*[A-Z]\\w*");

    @Test
    void theExamplesUseOnlyTheApi() throws IOException {
        List<String> used = new ArrayList<>();
        for (Path source : sources(Path.of("../examples"))) {
            used.addAll(coreTypes(Files.readString(source)));
        }
        assertThat(used).isNotEmpty().isSubsetOf(api());
    }

    @Test
    void theApiLeadsOnlyToItself() throws Exception {
        List<String> api = api();
        assertThat(api).contains(Pipeline.class.getName()).doesNotContain(Catalog.class.getName());
        for (String name : api) {
            assertThat(signatures(Class.forName(name)))
                    .allSatisfy(signature ->
                            assertThat(coreTypes(signature)).as(signature).isSubsetOf(api));
        }
    }

    /** The public types in the files that rl-core's POM gives to Javadoc. */
    private static List<String> api() throws IOException {
        String globs = Pattern.compile("<sourceFileInclude>(.*)<")
                .matcher(Files.readString(Path.of("../rl-core/pom.xml")))
                .results()
                .map(include -> include.group(1))
                .collect(Collectors.joining(",", "glob:{", "}"));
        List<String> types = new ArrayList<>();
        for (Path source : sources(SOURCES)) {
            Path relative = SOURCES.relativize(source);
            if (FileSystems.getDefault().getPathMatcher(globs).matches(relative)
                    && Files.readString(source).contains("\npublic ")) {
                types.add(relative.toString().replace(".java", "").replaceAll("[/\\\\]", "."));
            }
        }
        return types;
    }

    private static Stream<String> signatures(Class<?> type) {
        return Stream.of(
                        Stream.of(type.getMethods()).map(Executable::toGenericString),
                        Stream.of(type.getConstructors()).map(Executable::toGenericString),
                        Stream.of(type.getFields()).map(Field::toGenericString),
                        Stream.of(type.getClasses()).flatMap(CoreApiTest::signatures))
                .flatMap(Function.identity());
    }

    private static List<String> coreTypes(String text) {
        return CORE_TYPE.matcher(text).results().map(MatchResult::group).toList();
    }

    private static List<Path> sources(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".java")).toList();
        }
    }
}
