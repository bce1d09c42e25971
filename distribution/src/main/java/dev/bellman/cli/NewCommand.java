package dev.bellman.cli;

import com.google.common.base.CaseFormat;
import com.google.common.io.Resources;
import com.google.common.xml.XmlEscapers;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.run.Version;
import dev.bellman.store.Failures;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "new", description = "Write a plugin project, with an environment, a rule and a test.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class NewCommand implements Runnable {
    /** Each template, and where it goes. */
    private static final Map<String, String> FILES = Map.of(
            "README.md", "README.md",
            "gitignore", ".gitignore",
            "pom.xml", "pom.xml",
            "Environment", "src/main/java/example/@Name@Environment.java",
            "Provider", "src/main/java/example/@Name@Provider.java",
            "Rule", "src/main/java/example/@Name@Rule.java",
            "services", "src/main/resources/META-INF/services/" + EnvironmentProvider.class.getName(),
            "ContractTest", "src/test/java/example/@Name@ContractTest.java");

    @Parameters(
            paramLabel = "NAME",
            description = "The folder to make. Its name, such as corner-shop, is the environment's too.")
    private Path folder;

    @Mixin
    private Output output = new Output();

    @Override
    public void run() {
        String name = String.valueOf(folder.toAbsolutePath().normalize().getFileName());
        if (!name.matches("[a-z][a-z0-9]*(-[a-z0-9]+)*")) {
            throw new InvalidInputException(
                    "Cannot call a plugin '" + name + "': use lower-case words joined by hyphens, such as corner-shop");
        }
        if (Catalog.builtIn().lookUp(Kind.ENVIRONMENT, name).isPresent()) {
            throw new InvalidInputException(
                    "Bellman has an environment called " + name + " already; choose another name");
        }
        String[] present = folder.toFile().list();
        if (Files.exists(folder) && (present == null || present.length > 0)) {
            throw new InvalidInputException(folder + " exists already; choose another name");
        }
        FILES.forEach((template, path) -> write(template, folder.resolve(fill(path, name)), name));
        output.result(
                Map.of("folder", folder.toString()),
                () -> "Wrote " + folder
                        + ". With Maven and a JDK 17 or later, in that folder:\n  mvn package\n  rl train ppo " + name
                        + " --plugins target/" + name + ".jar");
    }

    private static void write(String template, Path file, String name) {
        try {
            String text = Resources.toString(
                    Resources.getResource(NewCommand.class, "new/" + template + ".txt"), StandardCharsets.UTF_8);
            Files.createDirectories(file.resolveSibling(""));
            Files.writeString(file, fill(text, name), StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            throw new InvalidInputException("Cannot write " + file + ": " + Failures.reason(e), e);
        }
    }

    private static String fill(String text, String name) {
        return text.replace("@name@", name)
                .replace("@Name@", CaseFormat.LOWER_HYPHEN.to(CaseFormat.UPPER_CAMEL, name))
                .replace("@version@", Version.current())
                .replace("@home@", XmlEscapers.xmlContentEscaper().escape(home().toString()));
    }

    /** The folder whose {@code lib} holds this class's jar. */
    private static Path home() {
        URI jar = URI.create(NewCommand.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString());
        return Path.of(jar).resolve("../..").normalize();
    }
}
