package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.core.Policy;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutputFilesTest {
    @TempDir
    static Path run;

    @TempDir
    Path folder;

    @BeforeAll
    static void train() {
        Rl.run("train", "q-learning", "frozenlake", "--steps", 100, "--set", "eval.final_episodes=1", "--out", run)
                .text();
    }

    @ParameterizedTest
    @CsvSource({"report, --out, a.html", "eval, --gif, a.gif", "eval, --record, a.arrow", "export, --out, a.onnx"})
    void anOutputReplacesOnlyItsOwnKind(String command, String option, String name) throws IOException {
        Path file = Files.createFile(folder.resolve(name));
        Rl.run(command, run, option, file).text();
        Rl.run(command, run, option, file).text();

        ByteArrayOutputStream photo = new ByteArrayOutputStream();
        ImageIO.write(new BufferedImage(9, 9, BufferedImage.TYPE_INT_ARGB), "gif", photo);
        for (byte[] other : List.of(
                "<!DOCTYPE html><p>My thesis".getBytes(StandardCharsets.UTF_8),
                photo.toByteArray(),
                Files.readAllBytes(run.resolve("episodes.arrow")),
                Files.readAllBytes(run.resolve("policy.arrow")))) {
            Files.write(file, other);
            assertThat(Rl.run(command, run, option, file).refusal()).contains("that Bellman wrote");
            assertThat(file).hasBinaryContent(other);
        }
    }

    @Test
    void noFileOfARunIsReplacedButItsReportByAReport() throws IOException {
        try (Stream<Path> files = Files.walk(run)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                byte[] before = Files.readAllBytes(file);
                assertThat(Rl.run("eval", run, "--gif", file).refusal()).contains("the run's");
                assertThat(Rl.run("report", run, "--out", file).status())
                        .isEqualTo(file.endsWith("report.html") ? 0 : Main.BAD_INPUT);
                assertThat(file).hasBinaryContent(before);
            }
        }
    }

    @Test
    void aSavedPolicyReplacesOnlyAPolicyOutsideARun() throws IOException {
        Policy<Integer, Integer> policy = Policy.load(run, Integer.class, Integer.class);
        Path notes = Files.writeString(folder.resolve("config.yaml"), "mine");
        policy.save(folder.resolve("policy.arrow"));
        policy.save(folder.resolve("policy.arrow"));
        assertThatThrownBy(() -> policy.save(notes)).hasMessageContaining("is not a policy");
        assertThat(notes).hasContent("mine");
        assertThatThrownBy(() -> policy.save(run.resolve("policy-last.arrow"))).hasMessageContaining("the run's own");
    }
}
