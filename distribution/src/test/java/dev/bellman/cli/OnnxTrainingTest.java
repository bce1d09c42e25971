package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.tools.doctor.Agreement;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class OnnxTrainingTest {
    @TempDir
    Path folder;

    static Set<String> comparisons() {
        return GpuCheck.COMPARISONS.keySet();
    }

    @ParameterizedTest
    @MethodSource("comparisons")
    void bothBackendsMakeTheSameUpdates(String name) {
        Agreement agreement = new GpuCheck(Catalog.builtIn(), "cpu", _ -> {}).agreement(GpuCheck.COMPARISONS.get(name));
        assertThat(agreement.variableGap()).isStrictlyBetween(0.0, 1e-5);
        assertThat(agreement.lossGap()).isLessThan(1e-3);
    }

    @Test
    void theDoctorFailsWhatBreaksOrDoesNotLearnButNotWhatIsSlowOrLacksARom() {
        GpuCheck doctor = new GpuCheck(Catalog.builtIn(), "cpu", _ -> {});
        Function<BellmanException, GpuCheck.Outcome> throwing = failure -> doctor.<String>check(
                        "",
                        "",
                        () -> {
                            throw failure;
                        },
                        text -> text,
                        _ -> GpuCheck.Outcome.OK)
                .outcome();

        assertThat(throwing.apply(new BellmanException("cudaMalloc failed"))).isEqualTo(GpuCheck.Outcome.FAILED);
        assertThat(throwing.apply(new InvalidInputException("no ROM"))).isEqualTo(GpuCheck.Outcome.REPORTED);
        assertThat(new GpuCheck.Learning(Map.of("passed", false), false).outcome())
                .isEqualTo(GpuCheck.Outcome.FAILED);
        assertThat(new GpuCheck.Learning(Map.of("passed", false), true).outcome())
                .isEqualTo(GpuCheck.Outcome.REPORTED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"dqn", "pqn", "ppo"})
    void cartPoleIsSolvedOnOnnxAndStaysSolvedOnTheOtherBackend(String algorithm) throws IOException {
        Path run = folder.resolve("run");
        Rl training =
                Rl.run("train", algorithm, "cartpole", "--backend", "onnx", "--threads", 1, "--out", run, "--json");
        assertThat(training.err()).contains("with onnx on");
        assertThat(training.json().get("mean_return").asDouble()).isGreaterThanOrEqualTo(475);
        assertThat(Rl.run("eval", run, "--backend", "cpu", "--json")
                        .json()
                        .get("mean_return")
                        .asDouble())
                .isGreaterThanOrEqualTo(475);
    }

    @Test
    void aRunMovesToOnnxToBeEvaluatedAndResumed() throws IOException {
        Path run = folder.resolve("run");
        JsonNode trained = Rl.run(
                        "train",
                        "ppo",
                        "pendulum",
                        "--steps",
                        4096,
                        "--set",
                        "eval.final_episodes=5",
                        "--out",
                        run,
                        "--json")
                .json();
        assertThat(Rl.run("eval", run, "--backend", "onnx", "--json")
                        .json()
                        .get("mean_return")
                        .asDouble())
                .isCloseTo(trained.get("mean_return").asDouble(), within(1.0));
        assertThat(Rl.run("resume", run, "--steps", 8192, "--backend", "onnx", "--json")
                        .json()
                        .get("updates")
                        .asLong())
                .isGreaterThan(trained.get("updates").asLong());
    }

    @Test
    void theDoctorAndARunThatAsksForCudaNameWhatIsMissing() throws IOException {
        JsonNode findings = Rl.run("doctor", "--json").json();
        assertThat(findings.fieldNames()).toIterable().contains("Java", "Cores", "Memory", "Vectors", "CUDA");
        String cuda = findings.get("CUDA").asText();
        assumeFalse(cuda.startsWith("CUDA"), "this machine has CUDA");
        String lack = cuda.substring(cuda.indexOf("needs"));
        Path run = folder.resolve("run");
        assertThat(Rl.run("train", "dqn", "cartpole", "--backend", "onnx", "--set", "backend.device=cuda", "--out", run)
                        .refusal())
                .contains(lack);
        assertThat(run).doesNotExist();
        assertThat(Rl.run("doctor", "--gpu").refusal()).contains(lack);
    }
}
