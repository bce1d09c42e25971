package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.backend.Exporter;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import dev.bellman.core.Result;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The policy that a run delivers acts alike wherever it is used. */
class DeliveredPolicyTest {
    @TempDir
    Path folder;

    /** Sutton and Barto's short corridor: three cells that look alike, with left and right swapped in the middle one. */
    private static class Corridor<A> implements Environment<float[], A> {
        private final ActionSpace<A> actions;
        private final Predicate<A> isRight;
        private int cell;

        Corridor(ActionSpace<A> actions, Predicate<A> isRight) {
            this.actions = actions;
            this.isRight = isRight;
        }

        static Corridor<Integer> discrete() {
            return new Corridor<>(new Discrete(2), action -> action == 1);
        }

        static Corridor<float[]> continuous() {
            return new Corridor<>(Box.of(-1, 1, 1), action -> action[0] > 0);
        }

        @Override
        public Space<float[]> observationSpace() {
            return Box.unbounded(1);
        }

        @Override
        public ActionSpace<A> actionSpace() {
            return actions;
        }

        @Override
        public OptionalInt stepLimit() {
            return OptionalInt.of(100);
        }

        @Override
        public float[] reset(long seed) {
            cell = 0;
            return new float[] {1};
        }

        @Override
        public Step<float[]> step(A action) {
            cell = Math.max(0, cell + (isRight.test(action) == (cell != 1) ? 1 : -1));
            return new Step<>(new float[] {1}, -1, cell == 3);
        }
    }

    private static final class WithoutTheFirst extends Corridor<Integer> implements Masked {
        WithoutTheFirst() {
            super(new Discrete(3), action -> action == 1);
        }

        @Override
        public boolean isLegal(int action) {
            return action > 0;
        }
    }

    @ParameterizedTest
    @CsvSource({
        "reinforce, false, 10000",
        "a2c, false, 10000",
        "ppo, false, 10000",
        "ppo, false, 0",
        "reinforce, true, 10000",
        "a2c, true, 10000",
        "ppo, true, 10000"
    })
    void aPolicySamplesWhereThatIsClearlyBetter(String algorithm, boolean continuous, int interval) throws IOException {
        Pipeline<float[], ?> pipeline =
                continuous ? Pipeline.of(algorithm, Corridor::continuous) : Pipeline.of(algorithm, Corridor::discrete);
        Result<?, ?> result = pipeline.steps(25_000)
                .set("eval", Map.of("every_steps", interval, "final_episodes", 1000))
                .out(run())
                .train();
        assertThat(result.meanReturn()).isGreaterThan(-13.5);
        assertThat(result.summary()).containsEntry("samples", true);

        Policy<float[], ?> loaded = Pipeline.<float[], Object>create().load(run());
        assertThat(Stream.generate(() -> loaded.act(new float[] {1}))
                        .limit(100)
                        .map(action -> action instanceof float[] floats ? floats[0] > 0 : action.equals(1)))
                .contains(true, false);
        assertThat(export().at("/metadata/caller_must").asText())
                .contains("Sample each action from " + (continuous ? "the normal" : "probabilities"));
        assertThat(pipeline.resume(run()).evaluation()).isEqualTo(result.evaluation());
    }

    @Test
    void anExplicitChoiceRules() throws IOException {
        Pipeline<float[], Integer> pipeline =
                Pipeline.of("ppo", Corridor::discrete).steps(3000).set("eval.every_steps", 1000);
        assertThat(pipeline.out(run()).train().meanReturn()).isGreaterThan(-20);
        assertThat(pipeline.set("eval.sample", false).resume(run()).meanReturn())
                .isEqualTo(-100);
        assertThat(export().at("/metadata/caller_must").asText()).isEmpty();
    }

    @Test
    void evalAndTheExactValueFollowThePolicysChoice() throws IOException {
        // Untrained, the most likely action never finds the goal, and random ones sometimes do.
        JsonNode trained = Rl.run(
                        "train",
                        "reinforce",
                        "frozenlake",
                        "--steps",
                        1,
                        "--set",
                        "env.slippery=false",
                        "--set",
                        "eval.final_episodes=3000",
                        "--out",
                        run(),
                        "--json")
                .json();
        JsonNode again = Rl.run("eval", run(), "--json").json();
        JsonNode greedy = Rl.run("eval", run(), "--no-sample", "--json").json();
        assertThat(again.get("samples").asBoolean()).isTrue();
        assertThat(again.get("mean_return")).isEqualTo(trained.get("mean_return"));
        assertThat(again.get("start_value").asDouble()).isBetween(0.005, 0.03);
        assertThat(greedy.get("start_value").asDouble()).isZero();
    }

    @Test
    void evalOnARunFromJavaSaysWhatToDo() {
        Pipeline.of("dqn", Corridor::discrete).steps(1).out(run()).train();
        assertThat(Rl.run("eval", run()).refusal())
                .contains("handed to a Pipeline in Java", "resume(run)", "--plugins JAR --set env=ID");
    }

    @ParameterizedTest
    @ValueSource(strings = {"dqn", "reinforce", "a2c", "ppo"})
    void anExportNeverGivesAnIllegalAction(String algorithm) throws IOException {
        Pipeline.of(algorithm, WithoutTheFirst::new).steps(300).out(run()).train();
        export();
        Tensor actions = Tensor.zeros(DataType.INT, Shape.of(4));
        Tensor scores = Tensor.zeros(DataType.FLOAT, Shape.of(4, 3));
        Tensor masks = Tensor.ofBytes(Shape.of(4, 3), new byte[] {0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 1, 0});
        runExport(
                Map.of("observation", wild(), "action_mask", masks),
                Map.of("action", actions, algorithm.equals("dqn") ? "values" : "probabilities", scores));
        assertThat(actions.ints()).containsExactly(2, 1, 2, 1);
        assertThat(IntStream.range(0, 4).map(row -> Choices.best(scores, null, row)))
                .containsExactly(2, 1, 2, 1);
    }

    @Test
    void anExportNeverLeavesItsBox() throws IOException {
        Pipeline.of("ppo", Corridor::continuous).steps(300).out(run()).train();
        export();
        Tensor actions = Tensor.zeros(DataType.FLOAT, Shape.of(4, 1));
        runExport(Map.of("observation", wild()), Map.of("action", actions));
        assertThat(IntStream.range(0, 4)).allMatch(row -> Math.abs(actions.floats()[row]) <= 1);
    }

    private static Tensor wild() {
        return Tensor.ofFloats(
                Shape.of(4, 1), Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY, Float.MAX_VALUE);
    }

    private void runExport(Map<String, Tensor> inputs, Map<String, Tensor> outputs) throws IOException {
        ((Exporter) Catalog.builtIn().find(Kind.BACKEND, "onnx").plugin().provider())
                .run(Files.readAllBytes(folder.resolve("policy.onnx")), inputs, outputs);
    }

    private JsonNode export() throws IOException {
        return Rl.run("export", run(), "--out", folder.resolve("policy.onnx"), "--json")
                .json();
    }

    private Path run() {
        return folder.resolve("run");
    }
}
