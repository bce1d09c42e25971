package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.backend.Exporter;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Step;
import dev.bellman.api.graph.Node;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.preprocess.PreprocessorProvider;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.Pipeline;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.runtime.PortablePolicy;
import dev.bellman.tools.export.Export;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExportTest {
    @TempDir
    Path folder;

    @Test
    void anExportedCartPolePolicyPassesTheCheckerAndThePassMarkInGymnasium() throws IOException, InterruptedException {
        String python = System.getenv("BELLMAN_PYTHON");
        assumeTrue(python != null, "BELLMAN_PYTHON does not name a Python with gymnasium and onnx");
        Rl.run("train", "ppo", "cartpole", "--out", run()).text();
        Rl.run("export", run(), "--out", file()).text();
        Process scorer = new ProcessBuilder(python, "../tools/score_onnx.py", file().toString(), "CartPole-v1")
                .redirectErrorStream(true)
                .start();
        List<String> lines = scorer.inputReader().lines().toList();
        assertThat(scorer.waitFor()).as("%s", lines).isZero();
        assertThat(Double.parseDouble(lines.getLast())).isGreaterThanOrEqualTo(475);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dqn             | cartpole   | []                                     | float32[batch, 4]    | action values
            pqn             | cartpole   | []                                     | float32[batch, 4]    | action values
            a2c             | cartpole   | [normalize, {id: history, length: 3}]  | float32[batch, 3, 4] | action probabilities
            ppo             | pendulum   | [{id: history, length: 2}, normalize]  | float32[batch, 2, 3] | action mean deviation
            sac             | pendulum   | []                                     | float32[batch, 3]    | action unsquashed_mean unsquashed_deviation
            reinforce       | frozenlake | [one-hot]                              | int32[batch]         | action probabilities
            value-iteration | frozenlake | []                                     | int32[batch]         | action values
            """)
    void preprocessingGoesInsideTheFile(
            String algorithm, String environment, String preprocessors, String input, String outputs)
            throws IOException {
        JsonNode export = export(algorithm, environment, "preprocessors=" + preprocessors, 1200);
        assertThat(export.get("inputs").toString()).isEqualTo("{\"observation\":\"" + input + "\"}");
        assertThat(export.get("outputs").fieldNames()).toIterable().containsExactly(outputs.split(" "));
        assertThat(export.at("/metadata/caller_must").asText().contains("oldest first"))
                .isEqualTo(preprocessors.contains("history"));
    }

    @Test
    void aPolicyOfQuantilesGivesTheirMeans() throws IOException {
        JsonNode export = export("dqn", "cartpole", "algorithm.quantiles=8", 16);
        assertThat(export.at("/outputs/values").asText()).isEqualTo("float32[batch, 2]");
    }

    @Test
    void aSquashedPolicyOnRecordsSaysHowToSample() throws IOException {
        JsonNode export = export("sac", "heating", "eval.sample=true", 200);

        assertThat(export.get("outputs").fieldNames())
                .toIterable()
                .containsExactly("action/kilowatts", "unsquashed_mean", "unsquashed_deviation");
        assertThat(export.at("/metadata/caller_must").asText()).contains("take its tanh");
    }

    @Test
    void aPolicyOnPixelsTakesTheLatestRawFrames() throws IOException {
        JsonNode export = export("dqn", "paddle", "algorithm.warmup_steps=1000", 16);
        assertThat(export.at("/inputs/observation").asText()).startsWith("uint8[batch, 4, 210, 160");
        assertThat(export.at("/metadata/history_frames").asText()).isEqualTo("4");
    }

    @Test
    void theMaskBindsTheExportedAction() {
        Export export = export(new Doubling(Optional.of(2.0)));
        assertThat(export.inputs())
                .containsExactly(
                        Map.entry("observation", "float32[batch, 1]"), Map.entry("action_mask", "uint8[batch, 3]"));
        Tensor actions = Tensor.zeros(DataType.INT, Shape.of(3));
        Exporter runtime =
                (Exporter) Catalog.builtIn().find(Kind.BACKEND, "onnx").plugin().provider();
        runtime.run(
                bytes(),
                Map.of(
                        "observation",
                        Tensor.ofFloats(Shape.of(3, 1), 1, 1, 1),
                        "action_mask",
                        Tensor.ofBytes(Shape.of(3, 3), new byte[] {0, 0, 1, 1, 0, 0, 0, 1, 0})),
                Map.of("action", actions));
        assertThat(actions.ints()).containsExactly(2, 0, 1);
    }

    @Test
    void aPreprocessorThatNoGraphStatesIsLeftToTheCaller() {
        assertThat(export(new Doubling(Optional.empty())).metadata()).containsEntry("caller_preprocessors", "doubling");
    }

    @Test
    void aFileThatWouldActDifferentlyIsNotWritten() {
        assertThatThrownBy(() -> export(new Doubling(Optional.of(-2.0))))
                .isInstanceOf(BellmanException.class)
                .hasMessageContaining("same actions");
        assertThat(file()).doesNotExist();
    }

    @Test
    void aPortableFileIsCheckedAndHoldsAllPreprocessing() {
        Path file = folder.resolve("turns.policy");
        assertThatThrownBy(() -> export(new Doubling(Optional.of(-2.0)), file)).hasMessageContaining("same actions");
        assertThatThrownBy(() -> export(new Doubling(Optional.empty()), file))
                .hasMessageContaining("doubling has no asGraph");
        assertThat(file).doesNotExist();

        export(new Doubling(Optional.of(2.0)), file);
        PortablePolicy<float[], Integer> policy = PortablePolicy.load(file, float[].class, Integer.class);
        assertThat(policy.act(new float[] {1}, action -> action == 2)).isEqualTo(2);
        assertThatThrownBy(() -> policy.act(new float[] {1})).hasMessageContaining("say which actions are legal");
    }

    @Test
    void badPathsAreRefused() throws IOException {
        assertThat(Rl.run("export", run(), "--out", file()).refusal()).contains("is not a run");
        export("q-learning", "frozenlake", "seed=1", 100);
        assertThat(Rl.run("export", run(), "--out", folder.resolve("notes.txt")).refusal())
                .contains("ends in .onnx");
        assertThat(Rl.run("export", run(), "--out", folder.resolve("no/p.onnx")).refusal())
                .contains("no folder");
    }

    private JsonNode export(String algorithm, String environment, String setting, int steps) throws IOException {
        Rl.run(
                        "train",
                        algorithm,
                        environment,
                        "--steps",
                        steps,
                        "--set",
                        setting,
                        "--set",
                        "eval={every_steps: 0, final_episodes: 1, step_limit: 1}",
                        "--out",
                        run())
                .text();
        return Rl.run("export", run(), "--out", file(), "--json").json();
    }

    private Export export(Doubling preprocessor) {
        return export(preprocessor, file());
    }

    private Export export(Doubling preprocessor, Path file) {
        Path policy = folder.resolve("policy.arrow");
        Pipeline.of("dqn", Turns::new)
                .provider(preprocessor)
                .preprocess("doubling")
                .set("algorithm.warmup_steps", 100)
                .steps(300)
                .train()
                .policy()
                .save(policy);
        Catalog catalog = Catalog.builtIn().with(preprocessor);
        return Export.write(catalog, SavedPolicy.read(policy, catalog, List.of()), file);
    }

    private Path run() {
        return folder.resolve("run");
    }

    private Path file() {
        return folder.resolve("policy.onnx");
    }

    private byte[] bytes() {
        return assertThat(file()).binaryContent().actual();
    }

    /** Pays for 0 on a negative observation and for 1 on a positive one. Action 2 is never legal. */
    private static final class Turns implements Environment<float[], Integer>, Masked {
        private float sign;

        @Override
        public Space<float[]> observationSpace() {
            return Box.of(-1, 1, 1);
        }

        @Override
        public ActionSpace<Integer> actionSpace() {
            return new Discrete(3);
        }

        @Override
        public float[] reset(long seed) {
            sign = new Rng(seed).nextBoolean() ? 1 : -1;
            return new float[] {sign};
        }

        @Override
        public Step<float[]> step(Integer action) {
            return new Step<>(new float[] {sign}, sign * (2 * action - 1), true);
        }

        @Override
        public boolean isLegal(int action) {
            return action != 2;
        }
    }

    /** Doubles its input, and claims that a graph does the same by multiplying with {@code claimed}. */
    private record Doubling(Optional<Double> claimed) implements PreprocessorProvider<NoSettings> {
        @Override
        public String id() {
            return "doubling";
        }

        @Override
        public String description() {
            return "Doubles";
        }

        @Override
        public Class<NoSettings> settings() {
            return NoSettings.class;
        }

        @Override
        public Preprocessor<float[], float[]> create(NoSettings settings, Space<?> input) {
            return new Preprocessor<>() {
                @Override
                public Space<float[]> outputSpace() {
                    return Box.of(-2, 2, 1);
                }

                @Override
                public Filter<float[], float[]> newFilter() {
                    return observation -> new float[] {2 * observation[0]};
                }

                @Override
                public Optional<Node> asGraph(Node batch) {
                    return claimed.map(batch::times);
                }
            };
        }
    }
}
