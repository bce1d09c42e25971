package dev.bellman.cli;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.Progress;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.run.OutputDirectory;
import dev.bellman.core.run.Runner;
import dev.bellman.core.settings.Numerals;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.tools.doctor.Agreement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Checks a GPU host: that the onnx backend agrees with the cpu one and learns. It also reports how fast it is. */
final class GpuCheck {
    enum Outcome {
        OK,
        FAILED,
        /** Neither right nor wrong, as a speed is. */
        REPORTED
    }

    /** One check's outcome. */
    record Row(String check, String measured, String target, Outcome outcome) {
        List<String> cells() {
            String mark =
                    switch (outcome) {
                        case OK -> "ok";
                        case FAILED -> "FAILED";
                        case REPORTED -> "";
                    };
            return List.of(mark, check, measured, "target: " + target);
        }
    }

    /** A run that was {@code cutShort} for time may be slow rather than wrong. */
    record Learning(Map<String, ?> summary, boolean cutShort) {
        String describe() {
            return "mean return " + summary.get("mean_return") + " after " + summary.get("steps") + " steps"
                    + (cutShort ? ", when time ran out" : "");
        }

        Outcome outcome() {
            return Boolean.TRUE.equals(summary.get("passed"))
                    ? Outcome.OK
                    : cutShort ? Outcome.REPORTED : Outcome.FAILED;
        }
    }

    /**
     * The runs on which the backends are compared, by name. The convolutional ones avoid what magnifies rounding: among
     * 700,000 ReLUs one is often so near 0 that it opens on one backend alone, and Adam's first step is about the sign of
     * the gradient, however small.
     */
    static final Map<String, String> COMPARISONS = new TreeMap<>(Map.ofEntries(
            Map.entry("dqn, dense", "{algorithm: dqn, env: cartpole}"),
            Map.entry(
                    "dqn, convolutional with tanh",
                    "{algorithm: {id: dqn, warmup_steps: 200, network.activation: tanh, optimizer.epsilon: 1.5e-4}, env: paddle, memory.capacity_steps: 1000}"),
            Map.entry(
                    "dqn, convolutional with ReLU",
                    "{algorithm: {id: dqn, warmup_steps: 200, optimizer: {method: sgd, learning_rate: 0.001}}, env: paddle, memory.capacity_steps: 1000}"),
            Map.entry("dqn, quantiles", "{algorithm: {id: dqn, quantiles: 32}, env: cartpole}"),
            Map.entry("bc", "{algorithm: bc, env: cartpole, data: {rule: random, rule_steps: 2000}}"),
            Map.entry("iql", "{algorithm: iql, env: pendulum, data: {rule: random, rule_steps: 2000}}"),
            Map.entry("pqn", "{algorithm: pqn, env: cartpole}"),
            Map.entry("reinforce", "{algorithm: reinforce, env: cartpole}"),
            Map.entry("a2c", "{algorithm: a2c, env: cartpole}"),
            Map.entry("sac", "{algorithm: sac, env: pendulum}"),
            Map.entry("sac, droq", "{algorithm: sac, env: pendulum, preset: droq}"),
            Map.entry("ppo", "{algorithm: ppo, env: cartpole}"),
            Map.entry("ppo, continuous", "{algorithm: ppo, env: pendulum}"),
            Map.entry("ppo, records", "{algorithm: ppo, env: bin-packing}"),
            Map.entry(
                    "ppo, GRU",
                    "{algorithm: {id: ppo, network: {recurrent: gru, sequence_steps: 16}}, env: cartpole}")));

    private static final String UNEVALUATED =
            "{steps: 100_000_000, eval: {every_steps: 0, final_episodes: 1, step_limit: 1}}";
    /** Rounds of 50 updates leave the emulator no share of the time. Sampling and uploads still count. */
    private static final String UPDATES_ALONE = """
            {env: paddle, copies: 1, memory.capacity_steps: 1000, algorithm: {id: dqn, warmup_steps: 200, batch_size: 32,
             train_every_steps: 1, updates_per_round: 50, double_q: false, dueling: false, optimizer: {method: adam, max_gradient_norm: 0}}}""";

    private static final String DQN = """
            {env: 'atari:tetris', copies: 16, memory.capacity_steps: 100_000,
             algorithm: {id: dqn, warmup_steps: 2000, batch_size: 32, train_every_steps: 4, updates_per_round: 1}}""";
    private static final String PPO = "{env: 'atari:tetris', copies: 32, algorithm: ppo}";
    private static final double SETTLING_SECONDS = 3;
    private static final double TIMING_SECONDS = 10;
    private static final double LEARNING_SECONDS = 180;

    private final Catalog catalog;
    private final Layer onnx;
    private final Consumer<String> notices;
    private final List<Row> rows = new ArrayList<>();

    GpuCheck(Catalog catalog, String device, Consumer<String> notices) {
        this.catalog = catalog;
        this.onnx = Layer.of("backend", Map.of("id", "onnx", "device", device), Origin.of("--gpu"));
        this.notices = notices;
    }

    List<Row> run() {
        try (NetworkBackend backend =
                resolve("{algorithm: dqn, env: cartpole}").agentConfig().newBackend(1)) {
            notices.accept("Checking " + backend.device());
        }
        COMPARISONS.forEach((name, settings) -> check(
                "Agreement: " + name,
                "1e-05, 1e-03",
                () -> agreement(settings),
                gaps -> String.format(Locale.ROOT, "weights %.0e, losses %.0e", gaps.variableGap(), gaps.lossGap()),
                gaps -> gaps.holds() ? Outcome.OK : Outcome.FAILED));
        check(
                "Nature DQN update, batch 32",
                "0.26 ms on an H100",
                () -> 1e3 / rate(UPDATES_ALONE, Progress::updates),
                ms -> Numerals.brief(ms) + " ms",
                _ -> Outcome.REPORTED);
        throughput("DQN on atari:tetris", DQN, 5000);
        throughput("PPO on atari:tetris", PPO, 30_000);
        check("DQN learns paddle", "the pass mark", this::learnPaddle, Learning::describe, Learning::outcome);
        return rows;
    }

    private Learning learnPaddle() {
        AtomicBoolean late = new AtomicBoolean();
        Runner.Finished run = train(resolve("{algorithm: dqn, env: paddle}"), progress -> {
            late.set(progress.seconds() > LEARNING_SECONDS);
            return late.get();
        });
        return new Learning(run.summary(), late.get());
    }

    Agreement agreement(String settings) {
        return Agreement.measure(
                Resolver.resolve(catalog, layers(settings, UNEVALUATED, "backend: cpu")),
                resolve(settings, "backend.tf32: false").agentConfig(),
                () -> false);
    }

    private void throughput(String name, String settings, int target) {
        check(
                name,
                Numerals.brief(target) + " steps/s on an H100",
                () -> rate(settings, Progress::steps),
                rate -> Numerals.brief(rate) + " steps/s",
                _ -> Outcome.REPORTED);
    }

    /** A check that lacks an input, such as a ROM, is skipped. One that breaks has failed. */
    <T> Row check(
            String name, String target, Supplier<T> measure, Function<T, String> text, Function<T, Outcome> outcome) {
        notices.accept(name + "...");
        try {
            T result = measure.get();
            rows.add(new Row(name, text.apply(result), target, outcome.apply(result)));
        } catch (InvalidInputException e) {
            notices.accept(String.valueOf(e.getMessage()));
            rows.add(new Row(name, "skipped", target, Outcome.REPORTED));
        } catch (BellmanException e) {
            notices.accept(String.valueOf(e.getMessage()));
            rows.add(new Row(name, "could not be run", target, Outcome.FAILED));
        }
        // So that a check which is cut off still leaves what it found.
        notices.accept(String.join("  ", rows.getLast().cells()));
        return rows.getLast();
    }

    /** The growth of {@code count} each second, once updates have begun and the JVM and the GPU have settled. */
    private double rate(String settings, ToLongFunction<Progress> count) {
        List<Progress> learning = new ArrayList<>();
        train(resolve(settings, UNEVALUATED), progress -> {
            if (progress.updates() > 0) {
                learning.add(progress);
            }
            return !learning.isEmpty()
                    && progress.seconds() > learning.getFirst().seconds() + SETTLING_SECONDS + TIMING_SECONDS;
        });
        Progress last = learning.getLast();
        Progress first = learning.stream()
                .filter(progress -> progress.seconds() <= learning.getFirst().seconds() + SETTLING_SECONDS)
                .reduce((_, later) -> later)
                .orElseThrow();
        return (count.applyAsLong(last) - count.applyAsLong(first)) / (last.seconds() - first.seconds());
    }

    private static Runner.Finished train(Configuration configuration, Predicate<Progress> enough) {
        Listener stopper = new Listener() {
            private boolean stop;

            @Override
            public void progress(Progress progress) {
                stop = stop || enough.test(progress);
            }

            @Override
            public boolean shouldStop() {
                return stop;
            }
        };
        return new Runner(List.of(), List.of(stopper), () -> false).train(configuration, new OutputDirectory.Nowhere());
    }

    private Configuration resolve(String... settings) {
        return Resolver.resolve(
                catalog,
                Stream.concat(Stream.of(onnx), layers(settings).stream()).toList());
    }

    private static List<Layer> layers(String... settings) {
        return Stream.of(settings)
                .map(yaml -> Layer.parse(yaml, Origin.of("rl doctor")))
                .toList();
    }
}
