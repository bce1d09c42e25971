package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.core.Policy;
import dev.bellman.store.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Learning from a log, through the command. */
class LogCommandsTest {
    /** FrozenLake's states and actions. One way leads from the start into a hole, and a rarer one crosses it on its way to the goal. */
    private static final int[][] INTO_HOLE = {{0, 1}, {4, 1}, {8, 2}, {9, 3}};

    private static final int[][] TO_GOAL = {{2, 1}, {6, 1}, {10, 0}, {9, 1}, {13, 2}, {14, 2}};
    private static final List<String> WORDS = List.of("a left", "b down", "c right", "d up");

    @TempDir
    Path folder;

    private Path log;

    @BeforeEach
    void writeLog() throws IOException {
        log = write("log.csv", Integer::toString);
    }

    @Test
    void iqlJoinsTwoEpisodesAndCloningDoesNot() throws IOException {
        for (String algorithm : List.of("iql", "bc")) {
            train(algorithm, log, algorithm, "frozenlake", "--set", "env.slippery=false", "--steps", 1000)
                    .text();
        }
        assertThat(Rl.run("eval", folder.resolve("iql"), "--no-sample", "--json")
                        .json()
                        .get("optimality_gap")
                        .asDouble())
                .isZero();
        assertThat(Rl.run("eval", folder.resolve("bc"), "--no-sample", "--json")
                        .json()
                        .get("mean_return")
                        .asDouble())
                .isZero();
    }

    @Test
    void withoutAnEnvironmentItEstimatesAndSaysSo() throws IOException {
        Rl run = train("iql", log, "run", "--steps", 1000, "--set", "data.estimate_updates=600");
        assertThat(run.err())
                .contains("1,400 rows in 300 episodes", "observations Discrete(15) and actions Discrete(4)");
        assertThat(run.text()).contains("an estimate, not a measurement").doesNotContain("Mean return");
        JsonNode summary = Json.parse(Files.readString(folder.resolve("run/summary.json")));
        assertThat(summary.has("mean_return")).isFalse();
        assertThat(summary.at("/log/mean_return").asDouble()).isCloseTo(1 / 3.0, within(1e-6));
        assertThat(summary.at("/log/estimated_return").asDouble()).isCloseTo(1, within(0.15));
        // It leaves the way into the hole at its last step.
        assertThat(summary.at("/log/departure_share").asDouble()).isCloseTo(200 / 1400.0, within(1e-6));
        assertThat(summary.at("/log/unsupported_share").asDouble()).isZero();
        assertThat(Policy.load(folder.resolve("run"), Integer.class, Integer.class)
                        .act(9))
                .isEqualTo(1);
        assertThat(Rl.run("eval", folder.resolve("run")).refusal()).contains("learned from a log alone");
        assertThat(Rl.run("export", folder.resolve("run"), "--out", folder.resolve("run.onnx"))
                        .text())
                .contains("the same actions");
    }

    @Test
    void cloningStopsByItselfAndWordsGiveWhatNumbersDo() throws IOException {
        JsonNode numbers = train("bc", log, "numbers", "--json").json();
        Rl words = train("bc", write("words.csv", WORDS::get), "words", "--json");

        assertThat(numbers.get("updates").asLong()).isLessThan(5000);
        assertThat(words.json().get("weights_sha256")).isEqualTo(numbers.get("weights_sha256"));
        assertThat(words.err()).contains("0 is a left, 1 is b down");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bc", "iql"})
    void aResumeGivesTheSameWeightsAndNeedsTheSameLog(String algorithm) throws IOException {
        JsonNode whole =
                train(algorithm, log, "whole", "--steps", 120, "--json").json();
        train(algorithm, log, "parts", "--steps", 40).text();

        assertThat(Rl.run("resume", folder.resolve("parts"), "--steps", 120, "--json")
                        .json()
                        .get("weights_sha256"))
                .isEqualTo(whole.get("weights_sha256"));
        write("log.csv", action -> Integer.toString(3 - action));
        assertThat(Rl.run("resume", folder.resolve("parts"), "--steps", 200).refusal())
                .contains("not the one that this run learned from");
    }

    @Test
    void aLogsWordsKeepTheirNumbersInALaterRunAndInAnExport() throws IOException {
        train(
                        "bc",
                        write("words.csv", action -> "\"" + WORDS.get(action).replace("a left", "a, left") + "\""),
                        "first",
                        "--steps",
                        1)
                .text();
        Path first = folder.resolve("first");
        Path fewer = write("fewer.csv", action -> WORDS.get(Math.max(1, action)));
        assertThat(train("bc", fewer, "second", "--steps", 1, "--from", first).err())
                .contains("Discrete(4): 0 is a, left, 1 is b down");
        assertThat(train("bc", log, "third", "--from", first, "--set", "data.action_labels=[w, x, y, z]")
                        .refusal())
                .contains("its actions are [a, left, b down");

        Path exported = folder.resolve("second.policy");
        assertThat(Rl.run("export", folder.resolve("second"), "--out", exported, "--json")
                        .json()
                        .at("/metadata/labels~1action")
                        .asText())
                .isEqualTo("\"a, left\",b down,c right,d up");
        assertThat(train("bc", log, "third", "--from", exported).refusal()).contains("is an exported policy");
        assertThat(Rl.run("eval", first, "--baseline", "random").refusal()).contains("--set env=ID");
    }

    @Test
    void aLaterLogIsReadInTheStartingPolicysSpacesAlsoOnceThatIsGone() throws IOException {
        train("bc", write("wide.csv", action -> action + ".5"), "first", "--steps", 1)
                .text();
        Path narrow = write("narrow.csv", action -> "1." + action);
        Path start = Files.move(folder.resolve("first/policy.arrow"), folder.resolve("start.arrow"));
        assertThat(train("bc", narrow, "second", "--steps", 1, "--from", start).err())
                .contains("0.5 to 3.5");

        Files.delete(start);
        assertThat(Rl.run("resume", folder.resolve("second"), "--steps", 2, "--json")
                        .json()
                        .get("updates")
                        .asInt())
                .isEqualTo(2);
    }

    @Test
    void aRulesPlayIsRecordedAndCloned() throws IOException {
        Path play = folder.resolve("play.arrow");
        JsonNode rule = Rl.run(
                        "eval", "bin-packing", "--baseline", "rule", "--episodes", 20, "--record", play, "--json")
                .json();
        JsonNode clone = Rl.run(
                        "train",
                        "bc",
                        "bin-packing",
                        "--data",
                        play,
                        "--steps",
                        300,
                        "--set",
                        "eval.final_episodes=20",
                        "--set",
                        "data.estimate_updates=20",
                        "--threads",
                        1,
                        "--out",
                        folder.resolve("run"),
                        "--json")
                .json();

        assertThat(clone.at("/log/mean_return").asDouble())
                .isCloseTo(rule.get("mean_return").asDouble(), within(1e-4))
                .isCloseTo(clone.at("/baselines/rule/mean_return").asDouble(), within(1e-4));
        assertThat(clone.at("/log/held_out_agreement").asDouble()).isGreaterThan(0.85);
        assertThat(Rl.run("eval", "heating", "--baseline", "best").refusal())
                .contains("no baseline 'best'", "random, rule");
    }

    @Test
    void prefillReadsTheSameLog() throws IOException {
        List<Object> arguments = new ArrayList<>(
                List.of("train", "dqn", "frozenlake", "--steps", 8, "--out", folder.resolve("run"), "--json"));
        Stream.of(
                        "prefill=" + log,
                        "data.observation=[state]",
                        "data.terminated=done",
                        "algorithm.warmup_steps=0",
                        "eval.final_episodes=1")
                .forEach(setting -> arguments.addAll(List.of("--set", setting)));
        assertThat(Rl.run(arguments.toArray()).json().get("updates").asLong()).isPositive();
    }

    @Test
    void refusesWhatCannotWork() throws IOException {
        assertThat(train("ppo", log, "run", "frozenlake").refusal()).contains("ppo learns by playing", "bc, iql");
        assertThat(Rl.run("train", "bc", "cartpole").refusal()).contains("--data FILE");
        Files.writeString(log, Files.readString(log).replace("reward", "profit"));
        assertThat(train("iql", log, "run").refusal()).contains("iql needs rewards", "data.reward");
        assertThat(folder.resolve("run")).doesNotExist();
    }

    private Rl train(String algorithm, Path data, String name, Object... more) {
        List<Object> arguments = new ArrayList<>(
                List.of("train", algorithm, "--data", data, "--threads", 1, "--out", folder.resolve(name)));
        Stream.of(
                        "data.observation=[state]",
                        "data.terminated=done",
                        "data.estimate_updates=0",
                        "algorithm.batch_size=64")
                .forEach(setting -> arguments.addAll(List.of("--set", setting)));
        arguments.addAll(List.of(more));
        return Rl.run(arguments.toArray());
    }

    private Path write(String name, IntFunction<String> action) throws IOException {
        List<String> lines = new ArrayList<>(List.of("episode,state,action,reward,done"));
        for (int episode = 0; episode < 300; episode++) {
            int[][] way = episode % 3 == 2 ? TO_GOAL : INTO_HOLE;
            for (int i = 0; i < way.length; i++) {
                lines.add(episode + "," + way[i][0] + "," + action.apply(way[i][1]) + "," + (way[i][0] == 14 ? 1 : 0)
                        + "," + (i == way.length - 1));
            }
        }
        return Files.write(folder.resolve(name), lines);
    }
}
