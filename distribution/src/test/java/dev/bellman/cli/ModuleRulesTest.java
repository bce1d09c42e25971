package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.NodeList;

/** A built-in plugin has no privilege over an outsider's. */
class ModuleRulesTest {
    private static final Path ROOT = Path.of("..");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rl-api            |
            rl-nn             | rl-api
            rl-store          | rl-api
            rl-report         | rl-store
            rl-core           | rl-api rl-nn rl-store
            rl-tools          | rl-core rl-runtime
            rl-sweep          | rl-core rl-report
            rl-env-cartpole   | rl-api
            rl-env-frozenlake | rl-api
            rl-env-pendulum   | rl-api
            rl-env-operations | rl-api
            rl-env-atari      | rl-api
            rl-algo-tabular   | rl-api
            rl-algo-dqn       | rl-api rl-nn
            rl-algo-reinforce | rl-api rl-nn
            rl-algo-sac       | rl-api rl-nn
            rl-runtime        | rl-api
            rl-env-games      | rl-api
            rl-env-remote     | rl-core
            rl-algo-offline   | rl-api rl-nn
            rl-backend-cpu    | rl-api
            rl-backend-onnx   | rl-api
            rl-testkit        | rl-core rl-nn rl-tools
            rl-sweep-spark    | rl-sweep rl-env-remote
            distribution      | rl-core rl-report rl-sweep rl-tools rl-env-remote
            """)
    void aModuleCompilesAgainstOnlyWhatItMay(String module, String allowed) throws Exception {
        assertThat(dependencies(module, "groupId='dev.bellman'"))
                .containsExactlyInAnyOrder(allowed == null ? new String[0] : allowed.split(" "));
    }

    @ParameterizedTest
    @ValueSource(strings = {"rl-api", "rl-nn", "rl-backend-cpu"})
    void whatPluginsShareBringsNoLibrary(String module) throws Exception {
        assertThat(dependencies(module, "groupId!='dev.bellman'")).isEmpty();
    }

    @Test
    void theCoreNamesNoAlgorithmEnvironmentOrBackend() throws IOException {
        List<String> ids = Stream.of(Kind.ALGORITHM, Kind.ENVIRONMENT, Kind.BACKEND)
                .flatMap(kind -> Catalog.builtIn().all(kind).stream())
                .map(plugin -> '"' + plugin.id() + '"')
                .toList();
        try (Stream<Path> files = Files.walk(ROOT.resolve("rl-core/src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(file).replaceAll("(?s)/\\*.*?\\*/", ""))
                        .as("%s", file)
                        .doesNotContain(ids);
            }
        }
    }

    private static List<String> dependencies(String module, String condition) throws Exception {
        NodeList found = (NodeList) XPathFactory.newInstance()
                .newXPath()
                .evaluate(
                        "/project/dependencies/dependency[" + condition
                                + " and not(scope='test' or scope='runtime')]/artifactId",
                        DocumentBuilderFactory.newInstance()
                                .newDocumentBuilder()
                                .parse(ROOT.resolve(module).resolve("pom.xml").toFile()),
                        XPathConstants.NODESET);
        return IntStream.range(0, found.getLength())
                .mapToObj(i -> found.item(i).getTextContent())
                .toList();
    }
}
