package dev.bellman.cli;

import static dev.bellman.pipeline.Logs.episodes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bellman.api.State;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import dev.bellman.core.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs that an earlier release stored. They are never written again: a change that breaks them needs a migration. */
class StoredFormatTest {
    @TempDir
    Path folder;

    static Stream<Arguments> runs() {
        Stream<Arguments> everyFormat = IntStream.rangeClosed(1, State.FORMAT)
                .boxed()
                .flatMap(format -> Stream.of(
                                "value-iteration", "q-learning", "dqn", "dqn-pixels", "reinforce", "a2c", "ppo")
                        .map(name -> Arguments.of(format, name)));
        // The first holds uncompressed frames of a size that a new run compresses.
        Stream<String> since2 =
                Stream.of("dqn-large-frames", "pqn", "sac", "ppo-gru", "ppo-records", "ppo-self-play", "bc", "iql");
        return Stream.concat(everyFormat, since2.map(name -> Arguments.of(2, name)));
    }

    @ParameterizedTest
    @MethodSource("runs")
    void aStoredRunOpensWholeAndResumes(int format, String name) throws IOException {
        Path run = copy(Path.of("src/test/resources/format-" + format, name));
        JsonNode stored =
                new ObjectMapper().readTree(run.resolve("summary.json").toFile());
        List<String> episodes = episodes(run);
        assertThat(stored.get("format").asInt()).isEqualTo(format);
        assertThat(episodes).hasSize(stored.get("training_episodes").asInt());
        assertThat(Rl.run("eval", run, "--json").json().get("mean_return").asDouble())
                .isCloseTo(stored.get("mean_return").asDouble(), within(0.01));

        JsonNode reopened = Rl.run("resume", run, "--json").json();
        assertThat(reopened.get("weights_sha256")).isEqualTo(stored.get("weights_sha256"));
        assertThat(reopened.get("updates")).isEqualTo(stored.get("updates"));

        if (!episodes.isEmpty()) {
            Rl longer = Rl.run("resume", run, "--steps", 2 * stored.get("steps").asLong(), "--json");
            assertThat(longer.json().get("updates").asLong())
                    .isGreaterThan(stored.get("updates").asLong());
            assertThat(longer.err()).doesNotContain("did not repeat");
            assertThat(episodes(run)).hasSizeGreaterThan(episodes.size()).startsWith(episodes.toArray(String[]::new));
        }
    }

    @Test
    void aStoredSessionGoesOn() throws IOException {
        Path run = copy(Path.of("src/test/resources/format-2/session"));
        Policy<float[], Integer> stored = Policy.load(run, float[].class, Integer.class);
        try (Session<float[], Integer> session =
                Pipeline.create().lateRewards(5).resumeOrStart(run).session(Box.unbounded(1), new Discrete(2))) {
            assertThat(session.counts()).isEqualTo(new Session.Counts(20, 60, 60, 0, 0, 0));
            for (float seen = -3; seen <= 6; seen++) {
                assertThat(session.policy().act(new float[] {seen})).isEqualTo(stored.act(new float[] {seen}));
            }
        }
    }

    private Path copy(Path source) throws IOException {
        Path target = folder.resolve("run");
        try (Stream<Path> files = Files.walk(source)) {
            for (Path file : files.toList()) {
                Files.copy(file, target.resolve(source.relativize(file)));
            }
        }
        return target;
    }
}
