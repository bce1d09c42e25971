package dev.bellman.benchmarks;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.core.Pipeline;
import dev.bellman.core.event.Listener;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What replay, logs and checkpoints cost in long runs. Its arguments are a part and a run folder. It reads Linux's /proc. */
public final class Storage {
    private static final int CAPACITY = 1_000_000;

    private Storage() {}

    public static void main(String[] arguments) {
        Path folder = Path.of(arguments[1]);
        switch (arguments[0]) {
            case "fill" -> watch(frames(), CAPACITY * 3L / 2, 3, folder);
            case "reload" -> reload(folder);
            case "cartpole" -> watch(random(Pipeline.of("dqn", "cartpole")), 100_000_000, 10, folder);
            case "logging" -> logging(folder);
            default -> throw new IllegalArgumentException(arguments[0]);
        }
        IO.println("peak=" + memory("VmHWM"));
    }

    /** DQN that never leaves its warm-up: the shortest episodes and the fastest steps, so the most to store each second. */
    private static Pipeline<?, ?> random(Pipeline<?, ?> pipeline) {
        return pipeline.set("algorithm.warmup_steps", 1_000_000_000)
                .set("copies", 8)
                .set("eval.every_steps", 0)
                .set("eval.final_episodes", 1);
    }

    private static Pipeline<?, ?> frames() {
        return random(Pipeline.of("dqn", Noise::new))
                .preprocess("history", Map.of("length", 4))
                .set("memory.capacity_steps", CAPACITY)
                .set("checkpoint.every_seconds", 1_000_000)
                .set(
                        "algorithm.network",
                        Map.of(
                                "filters",
                                List.of(1),
                                "kernels",
                                List.of(1),
                                "strides",
                                List.of(42),
                                "hidden",
                                List.of(1)));
    }

    /** Prints the resident memory as each of {@code parts} equal parts of the run ends. */
    private static void watch(Pipeline<?, ?> pipeline, long steps, int parts, Path folder) {
        AtomicInteger done = new AtomicInteger();
        pipeline.steps(steps)
                .out(folder)
                .onProgress(progress -> {
                    if (progress.steps() * parts / steps > done.get()) {
                        done.incrementAndGet();
                        IO.println("resident=" + memory("VmRSS") + " writer=" + writerShare());
                    }
                })
                .train();
    }

    private static void reload(Path folder) {
        AtomicLong clock = new AtomicLong(System.nanoTime());
        frames().steps(CAPACITY * 3L / 2 + 8)
                .listener(new Listener() {
                    @Override
                    public void started(Start start) {
                        IO.println("load=" + (System.nanoTime() - clock.getAndSet(System.nanoTime())) / 1e9);
                    }
                })
                .resume(folder);
        IO.println("save=" + (System.nanoTime() - clock.get()) / 1e9);
    }

    /** The same run in turn without a folder and with one, many times, then with a checkpoint at every pause. */
    private static void logging(Path folder) {
        Supplier<Pipeline<?, ?>> run =
                () -> random(Pipeline.of("dqn", "cartpole")).steps(10_000_000);
        for (int round = -1; round < 20; round++) {
            double bare = run.get().train().progress().seconds();
            double stored = run.get()
                    .out(folder.resolve("run" + round))
                    .train()
                    .progress()
                    .seconds();
            if (round >= 0) {
                IO.println("bare=" + bare + " stored=" + stored);
            }
        }
        Pipeline<?, ?> anxious = run.get().set("checkpoint.every_seconds", 0);
        IO.println("anxious="
                + anxious.out(folder.resolve("anxious")).train().progress().seconds());
    }

    /** The CPU time of the thread that writes the logs, as a share of this thread's. */
    private static double writerShare() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> thread.getName().equals("bellman-log"))
                        .mapToDouble(thread -> (double) threads.getThreadCpuTime(thread.threadId()))
                        .sum()
                / (double) threads.getCurrentThreadCpuTime();
    }

    private static long memory(String key) {
        try (Stream<String> lines = Files.lines(Path.of("/proc/self/status"))) {
            return 1024
                    * Long.parseLong(lines.filter(line -> line.startsWith(key))
                            .findFirst()
                            .orElseThrow()
                            .replaceAll("\\D", ""));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Frames of Atari's size after preprocessing, all different, in episodes as short as random play's at Breakout. */
    private static final class Noise implements Environment<byte[], Integer> {
        private final byte[] frame = new byte[84 * 84];
        private Rng random = new Rng(0);

        @Override
        public Bytes observationSpace() {
            return Bytes.of(84, 84);
        }

        @Override
        public Discrete actionSpace() {
            return new Discrete(4);
        }

        @Override
        public byte[] reset(long seed) {
            random = new Rng(seed);
            random.nextBytes(frame);
            return frame;
        }

        @Override
        public Step<byte[]> step(Integer action) {
            frame[random.nextInt(frame.length)]++;
            return new Step<>(frame, 0, random.nextInt(180) == 0);
        }
    }
}
