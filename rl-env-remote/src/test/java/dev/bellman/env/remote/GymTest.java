package dev.bellman.env.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Measured;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Needs BELLMAN_PYTHON to name an interpreter with gymnasium and pyarrow. Each case starts a process, so the rarer spaces are among the long checks. */
class GymTest {
    @TempDir
    Path folder;

    @BeforeAll
    static void needsPython() {
        assumeTrue(System.getenv("BELLMAN_PYTHON") != null);
    }

    @Test
    void aRunLearnsTheSameWhateverTheNumberOfWorkers() {
        Function<Integer, Result<float[], Integer>> train =
                workers -> Pipeline.<float[], Integer>of("ppo", "gym:CartPole-v1")
                        .set("env.workers", workers)
                        .set("env.arguments.max_episode_steps", 30)
                        .set("eval.final_episodes", 5)
                        .steps(2048)
                        .train();
        Result<float[], Integer> one = train.apply(1);

        assertThat(train.apply(2).weightsSha256()).isEqualTo(one.weightsSha256());
        assertThat(one.evaluation().meanReturn()).isBetween(8.0, 30.0);
    }

    @Test
    void masksLimitsInfosAndArgumentsArriveThoughTheEnvironmentPrints() {
        try (Environment<float[], Integer> walk = sample("Walk-v0", Map.of("pay", "2.5"))) {
            assertThat(walk.stepLimit()).hasValue(4);
            assertThat(walk.passMark()).hasValue(3.5);
            assertThat(walk).isNotInstanceOf(Rendered.class);
            walk.reset(-1);
            assertThat(IntStream.range(0, 3).filter(((Masked) walk)::isLegal)).containsExactly(0, 1);
            for (int step = 1; step <= 5; step++) {
                assertThat(walk.step(0))
                        .usingRecursiveComparison()
                        .isEqualTo(new Step<>(new float[] {step}, 2.5, false));
            }
            assertThat(IntStream.range(0, 3).filter(((Masked) walk)::isLegal)).containsExactly(0, 2);
            assertThat(((Measured) walk).metrics()).isEqualTo(Map.of("cost.fuel", 2.5));
        }
    }

    @Test
    void nestedSpacesAreRecords() {
        try (Environment<Map<String, Object>, Map<String, Object>> echo =
                sample("Echo-v0", Map.of("space", "nested"))) {
            Map<String, Object> action =
                    Map.of("gear", "3", "pair", Map.of("0", new float[] {0.5f, -1}, "1", "1"), "speed", 4f);
            echo.reset(1);

            assertThat(echo.step(action).observation())
                    .usingRecursiveComparison()
                    .isEqualTo(action);
        }
    }

    @Tag("learning")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            offset  | Discrete(3)
            doubles | Box[2]
            choices | Record(0{5/6}, 1{-1/0/1})
            flags   | Record(0{0/1}, 1{0/1}, 2{0/1})
            counts  | Record(0, 1)
            """)
    void everyActionIsOneOfGymnasiumsAndComesBackAsAnObservation(String space, String actions) {
        try (Environment<Object, Object> echo = sample("Echo-v0", Map.of("space", space))) {
            assertThat(echo.actionSpace()).hasToString(actions.replace('/', '|'));
            echo.reset(1);
            Rng random = new Rng(1);
            for (int i = 0; i < 30; i++) {
                Object action = i == 0 && space.equals("doubles")
                        ? new float[] {0.3f, 2}
                        : echo.actionSpace().sample(random);
                Tensor sent = echo.actionSpace().batch(1);
                Tensor seen = echo.observationSpace().batch(1);
                echo.actionSpace().write(action, sent, 0);
                echo.observationSpace().write(echo.step(action).observation(), seen, 0);

                assertThat(numbers(seen)).isEqualTo(numbers(sent));
            }
        }
    }

    @Tag("learning")
    @Test
    void oneOfShowsOnlyTheChosenPart() {
        try (Environment<Map<String, Object>, Map<String, Object>> echo =
                sample("Echo-v0", Map.of("space", "either"))) {
            echo.reset(1);

            assertThat(echo.step(Map.of("which", "1", "0", "1", "1", new float[] {0.5f}))
                            .observation())
                    .usingRecursiveComparison()
                    .isEqualTo(Map.of("which", "1", "0", "0", "1", new float[] {0.5f}));
        }
    }

    @Tag("learning")
    @Test
    @SuppressWarnings("unchecked")
    void aMaskOverSeveralChoicesConstrainsThem() {
        try (Environment<float[], Map<String, Object>> walk = sample("Walk-v0", Map.of("parts", "true"))) {
            walk.reset(1);
            Constrained<Map<String, Object>> constraints = (Constrained<Map<String, Object>>) walk;

            assertThat(Stream.of("0", "1").filter(second -> constraints.isLegal(Map.of("0", "0", "1", second))))
                    .containsExactly("0");
        }
    }

    @Test
    void anImageWithItsChannelsFirstIsTurnedAndPicturesAreDrawn() {
        try (Environment<byte[], Integer> camera = sample("Camera-v0", Map.of("layout", "first"))) {
            assertThat(camera.observationSpace()).isEqualTo(Bytes.of(6, 8, 3));
            assertThat(camera.reset(1)).isEqualTo(picture());
            BufferedImage drawn = ((Rendered) camera).render();

            assertThat(List.of(drawn.getWidth(), drawn.getHeight(), drawn.getRGB(1, 0) & 0xFFFFFF))
                    .containsExactly(8, 6, 0x030405);
            assertThat(((Rendered) camera).stepsPerSecond()).isEqualTo(7);
        }
    }

    @Tag("learning")
    @Test
    void imagesAndTextInOtherLayouts() {
        try (Environment<byte[], Integer> plain = sample("Camera-v0", Map.of("layout", "last"));
                Environment<Map<String, Object>, Integer> nested = sample("Camera-v0", Map.of("layout", "dict"))) {
            assertThat(plain.reset(1)).isEqualTo(picture());
            assertThat(nested.reset(1))
                    .usingRecursiveComparison()
                    .isEqualTo(Map.of("eye", picture(), "word", List.of("g", "o")));
        }
    }

    @Test
    void anExceptionIsNamedWithItsPlace() {
        try (Environment<float[], Integer> walk = sample("Walk-v0", Map.of("trouble", "raise"))) {
            walk.reset(1);
            walk.step(0);
            walk.step(0);

            assertThatThrownBy(() -> walk.step(0))
                    .hasMessageMatching("KeyError: 'wheel' \\(sample_environments.py:\\d+\\)");
        }
    }

    @Tag("learning")
    @ParameterizedTest
    @ValueSource(strings = {"exit", "hang"})
    void aWorkerThatDiesOrHangsIsReplaced(String trouble) {
        Path once = folder.resolve("once");
        try (Environment<float[], Integer> walk =
                sample("Walk-v0", Map.of("trouble", trouble, "once", once.toString()))) {
            walk.reset(1);

            assertThat(Stream.generate(() -> walk.step(0).observation()[0]).limit(4))
                    .containsExactly(1f, 2f, 3f, 4f);
            assertThat(once).exists();
        }
    }

    @Test
    void whatIsMissingIsNamed() throws IOException {
        GymSettings settings = new GymSettings("CartPole-v1", Map.of(), Optional.empty(), 60);
        String bare = script("exec \"$BELLMAN_PYTHON\" -S \"$@\"");

        assertThatThrownBy(() -> GymProvider.open(settings, "no-such-python"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("no-such-python", "BELLMAN_PYTHON");
        assertThatThrownBy(() -> GymProvider.open(settings, bare))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("No module named");
        assertThatThrownBy(() -> Pipeline.of("ppo", "gym:CartPol-v1").train())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("CartPol-v1", "Did you mean: `CartPole`");
        assertThatThrownBy(() -> sample("Echo-v0", Map.of("space", "graph")))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("its observations hold a Graph space");
    }

    @SuppressWarnings("unchecked")
    private <O, A> Environment<O, A> sample(String id, Map<String, Object> arguments) {
        try {
            // A launcher may print before Python starts.
            String python = script(
                    "echo starting; PYTHONDONTWRITEBYTECODE=1 PYTHONPATH=src/test/python exec \"$BELLMAN_PYTHON\" \"$@\"");
            return (Environment<O, A>) GymProvider.open(
                    new GymSettings("sample_environments:" + id, arguments, Optional.empty(), 5), python);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String script(String line) throws IOException {
        Path script = Files.writeString(Files.createTempFile(folder, "python", ""), "#!/bin/sh\n" + line + "\n");
        assertThat(script.toFile().setExecutable(true)).isTrue();
        return script.toString();
    }

    private static double[] numbers(Tensor row) {
        return IntStream.range(0, row.rowSize()).mapToDouble(row::get).toArray();
    }

    private static byte[] picture() {
        byte[] bytes = new byte[6 * 8 * 3];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) i;
        }
        return bytes;
    }
}
