package dev.bellman.benchmarks;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Step;
import dev.bellman.core.DecisionStream;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Session;
import dev.bellman.core.event.Progress;
import dev.bellman.env.cartpole.CartPole;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/**
 * Trains on CartPole through a session, with a virtual thread for each stream. For each tenth of the run it prints the decisions per
 * second and the heap in use after a collection. Its arguments are the algorithm, the streams and the steps.
 */
public final class Streams {
    private static final int PARTS = 10;
    private static final int STEP_LIMIT = 500;

    private Streams() {}

    public static void main(String[] arguments) throws InterruptedException {
        int streams = Integer.parseInt(arguments[1]);
        long steps = Long.parseLong(arguments[2]);
        AtomicReference<Progress> latest = new AtomicReference<>();
        Pipeline<?, ?> pipeline =
                Pipeline.of(arguments[0]).set("copies", streams).steps(steps).onProgress(latest::set);
        CartPole spaces = new CartPole();
        try (Session<float[], Integer> session = pipeline.session(spaces.observationSpace(), spaces.actionSpace())) {
            long began = System.nanoTime();
            List<Thread> threads = IntStream.range(0, streams)
                    .mapToObj(index -> Thread.startVirtualThread(() -> play(session, index)))
                    .toList();
            long before = 0;
            long start = began;
            for (int part = 1; part <= PARTS; part++) {
                while (!session.isDone() && session.counts().decisions() < steps * part / PARTS) {
                    Thread.sleep(20);
                }
                long decisions = session.counts().decisions();
                long now = System.nanoTime();
                System.gc();
                System.out.printf(
                        Locale.ROOT,
                        "%,d decisions: %,.0f a second, %.1f MB%n",
                        decisions,
                        (decisions - before) * 1e9 / (now - start),
                        (Runtime.getRuntime().totalMemory()
                                        - Runtime.getRuntime().freeMemory())
                                / 1e6);
                before = decisions;
                start = now;
            }
            for (Thread thread : threads) {
                thread.join();
            }
            System.out.printf(
                    Locale.ROOT,
                    "%,.0f a second in all; mean return %.0f; %s%n",
                    before * 1e9 / (start - began),
                    Objects.requireNonNull(latest.get()).meanReturn().orElse(Double.NaN),
                    session.counts());
        }
    }

    private static void play(Session<float[], Integer> session, int index) {
        CartPole task = new CartPole();
        try (DecisionStream<float[], Integer> stream = session.stream()) {
            for (long episode = 0; !session.isDone(); episode++) {
                stream.start(task.reset(Rng.derive(index, episode)));
                Step<float[]> step;
                int length = 0;
                do {
                    step = task.step(stream.act());
                    step = new Step<>(step.observation(), step.reward(), step.terminated(), ++length == STEP_LIMIT);
                    stream.observe(step);
                } while (!step.ended() && !session.isDone());
            }
        }
    }
}
