package dev.bellman.learning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.backend.Exporter;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.Actor;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import dev.bellman.core.Result;
import dev.bellman.core.Session;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.run.StoredRun;
import dev.bellman.tools.export.Export;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecurrentTest {
    private static final String KEY = "algorithm.network.recurrent";
    private static final int LENGTH = 5;
    private static final float[] CORRIDOR = {0, 0, 0};
    private static final float[] JUNCTION = {0, 1, 0};

    @TempDir
    static Path shared;

    @TempDir
    Path folder;

    private static Result<float[], Integer> trained;

    @BeforeAll
    static void train() {
        trained = maze().steps(6000).out(shared.resolve("run")).train();
    }

    @Test
    void learnsAMazeThatNeedsMemory() {
        assertThat(trained.meanReturn()).isGreaterThan(0.95);
        assertThat(maze().set(KEY, "none").steps(6000).train().meanReturn()).isLessThan(0.65);
    }

    @Tag("learning")
    @ParameterizedTest
    @ValueSource(strings = {"reinforce", "a2c", "ppo", "pqn"})
    void balancesAPoleWithoutVelocities(String algorithm) {
        Pipeline<?, ?> pipeline = Pipeline.of(algorithm, PositionsOnly::new)
                .set(KEY, "gru")
                .set("budget_steps", 200_000)
                .set("pass_mark", 490);
        assertThat(Seeds.train(algorithm + ", CartPole without velocities", pipeline, 5)
                        .reaching(475))
                .isGreaterThanOrEqualTo(4);
    }

    @Tag("learning")
    @ParameterizedTest
    @ValueSource(strings = {"reinforce", "a2c", "ppo", "pqn"})
    void recallsACueFiftyStepsBack(String algorithm) {
        Pipeline<?, ?> pipeline = Pipeline.of(algorithm, () -> new CueMaze(50))
                .set(KEY, "gru")
                .set("budget_steps", 200_000)
                .set("pass_mark", 0.95);
        assertThat(Seeds.train(algorithm + ", maze", pipeline, 5).reaching(0.9)).isGreaterThanOrEqualTo(4);
    }

    @Test
    void anActorRemembersUntilItIsResetAndAPolicyAloneRefuses() {
        try (Actor<float[], Integer> actor = trained.policy().newActor(0)) {
            for (int prize : new int[] {0, 1, 1, 0}) {
                actor.reset();
                actor.act(cue(prize));
                IntStream.range(1, LENGTH).forEach(_ -> actor.act(CORRIDOR));
                assertThat(actor.act(JUNCTION)).isEqualTo(prize);
            }
        }
        assertThatThrownBy(() -> trained.policy().act(JUNCTION))
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("newActor");
    }

    @Test
    void anActorThatIsResetActsAsANewOne() {
        Policy<float[], float[]> policy = echo(false).steps(200).train().policy();
        try (Actor<float[], float[]> actor = policy.newActor(0)) {
            float first = actor.act(Echo.SEEN)[0];
            assertThat(actor.act(Echo.SEEN)[0]).isNotEqualTo(first);
            actor.reset();
            assertThat(actor.act(Echo.SEEN)[0]).isEqualTo(first);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEvaluationStartsEachEpisodeAndEachLifeAnew(boolean lives) {
        Result<float[], float[]> result =
                echo(lives).set("eval.final_episodes", 30).steps(200).train();
        try (Actor<float[], float[]> actor = result.policy().newActor(0)) {
            double expected = 0;
            for (int step = 0; step < Echo.STEPS; step++) {
                if (lives && step == Echo.STEPS / 2) {
                    actor.reset();
                }
                expected += Echo.GAIN * actor.act(Echo.SEEN)[0];
            }
            assertThat(result.meanReturn()).isCloseTo(expected, withinPercentage(0.01));
        }
    }

    @Test
    void aSessionThatEndsInAnEpisodeKeepsWhatItHasSeen() {
        try (Session<float[], float[]> session = Pipeline.of("ppo")
                .set(KEY, "gru")
                .set("algorithm.shared_trunk", false)
                .set("algorithm.optimizer.learning_rate", 0)
                .steps(2)
                .session(Box.unbounded(1), Box.of(-1, 1, 1))) {
            float[] played = new float[2 * Echo.STEPS];
            for (int step = 0; step < played.length; step++) {
                if (step % Echo.STEPS == 0) {
                    session.start(Echo.SEEN);
                }
                played[step] = session.act()[0];
                session.observe(new Step<>(Echo.SEEN, 0, step % Echo.STEPS == Echo.STEPS - 1));
            }
            assertThat(played[2]).isEqualTo(played[Echo.STEPS + 2]).isNotEqualTo(played[Echo.STEPS]);
        }
    }

    @Test
    void anExportedFileFindsThePrizeWhenItsCallerCarriesTheState() throws IOException {
        Export export = export(shared.resolve("run"));
        assertThat(export.inputs()).containsEntry("state", "float32[batch, 64]");
        assertThat(export.outputs().keySet()).containsExactly("action", "probabilities", "next_state");
        assertThat(export.metadata().get(Export.CALLER_MUST)).contains("zeros as state", "next_state");
        Exporter runtime =
                (Exporter) Catalog.builtIn().find(Kind.BACKEND, "onnx").plugin().provider();
        Tensor state = Tensor.zeros(DataType.FLOAT, Shape.of(2, 64));
        Tensor actions = Tensor.zeros(DataType.INT, Shape.of(2));
        for (int step = 0; step <= LENGTH; step++) {
            float cue = step == 0 ? 1 : 0;
            float junction = step == LENGTH ? 1 : 0;
            Tensor seen = Tensor.ofFloats(Shape.of(2, 3), -cue, junction, 0, cue, junction, 0);
            runtime.run(
                    Files.readAllBytes(export.file()),
                    Map.of("observation", seen, "state", state.copy()),
                    Map.of("action", actions, "next_state", state));
        }
        assertThat(actions.ints()).containsExactly(0, 1);
    }

    @ParameterizedTest
    @CsvSource({"a2c, pendulum, 200", "pqn, cartpole, 200", "reinforce, frozenlake, 200", "a2c, paddle, 32"})
    void trainsAndExportsInOtherSpaces(String algorithm, String environment, long steps) {
        Result<?, ?> result = Pipeline.of(algorithm, environment)
                .set(KEY, "gru")
                .set("copies", 2)
                .set("algorithm.network.sequence_steps", 8)
                .set("eval", Map.of("every_steps", 0, "final_episodes", 1, "step_limit", 2, "baselines", false))
                .steps(steps)
                .out(folder.resolve("run"))
                .train();
        assertThat(result.progress().updates()).isPositive();
        assertThat(export(folder.resolve("run")).outputs()).containsKey("next_state");
    }

    @Test
    void exactValuesAreNotComputed() {
        for (String recurrent : List.of("none", "gru")) {
            Pipeline.of("a2c", "frozenlake")
                    .set(KEY, recurrent)
                    .steps(128)
                    .out(folder.resolve(recurrent))
                    .train();
            try (StoredRun run =
                    new StoredRun(Catalog.builtIn(), folder.resolve(recurrent), false, List.of(), _ -> {})) {
                assertThat(run.figures(run.evaluate(Optional.empty(), () -> false))
                                .containsKey("start_value"))
                        .as(recurrent)
                        .isEqualTo(recurrent.equals("none"));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"dqn, cartpole, pqn or ppo", "sac, pendulum, ppo"})
    void algorithmsThatReplayRefuseItAndNameAnother(String algorithm, String environment, String fitting) {
        assertThatThrownBy(() ->
                        Pipeline.of(algorithm, environment).set(KEY, "gru").train())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(algorithm + " replays", "network.recurrent", "Use " + fitting);
    }

    private static Pipeline<float[], Integer> maze() {
        return Pipeline.of("ppo", () -> new CueMaze(LENGTH))
                .set(KEY, "gru")
                .set("threads", 1)
                .set("eval.final_episodes", 200)
                .seed(1001);
    }

    private static Pipeline<float[], float[]> echo(boolean lives) {
        return Pipeline.of("a2c", () -> new Echo(lives))
                .set(KEY, "gru")
                .set("eval.sample", false)
                .set("algorithm.optimizer.learning_rate", 1e-5);
    }

    private static float[] cue(int prize) {
        return new float[] {2 * prize - 1, 0, 0};
    }

    private Export export(Path run) {
        return Export.write(
                Catalog.builtIn(),
                SavedPolicy.read(run.resolve("policy.arrow"), Catalog.builtIn(), List.of()),
                folder.resolve("policy.onnx"));
    }

    /** Always looks the same and pays by the action, so its score tells what state the policy was in. It may lose a life halfway. */
    private static final class Echo implements Environment<float[], float[]> {
        static final float[] SEEN = {1};
        static final int STEPS = 4;
        static final double GAIN = 1000;

        private final boolean lives;
        private int steps;

        Echo(boolean lives) {
            this.lives = lives;
        }

        @Override
        public Space<float[]> observationSpace() {
            return Box.unbounded(1);
        }

        @Override
        public ActionSpace<float[]> actionSpace() {
            return Box.of(-1, 1, 1);
        }

        @Override
        public float[] reset(long seed) {
            steps = 0;
            return SEEN;
        }

        @Override
        public Step<float[]> step(float[] action) {
            steps++;
            return new Step<>(SEEN, GAIN * action[0], steps == STEPS, false, lives && steps == STEPS / 2);
        }
    }
}
