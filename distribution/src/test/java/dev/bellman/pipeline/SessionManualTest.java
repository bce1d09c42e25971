package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Simulation;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.core.DecisionStream;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Session;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The code that {@code docs/sessions.md} quotes. */
@Timeout(60)
class SessionManualTest {
    private static final int CUSTOMERS = 20;

    @TempDir
    Path folder;

    @Test
    void manyStreams() {
        Pipeline<?, ?> pipeline =
                Pipeline.of("ppo").set("copies", CUSTOMERS).steps(2000).resumeOrStart(folder);
        try (Session<float[], Integer> session = pipeline.session(Box.unbounded(1), new Discrete(2));
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < CUSTOMERS; i++) {
                threads.execute(() -> {
                    try (DecisionStream<float[], Integer> stream = session.stream()) {
                        while (!session.isDone()) {
                            serveOneVisit(stream);
                        }
                    }
                });
            }
        }

        assertThat(folder.resolve("summary.json")).content().contains("\"learned_decisions\" : 2000");
    }

    @Test
    void lateRewards() {
        float[] queues = {0};
        double latency = 3;
        Pipeline<?, ?> pipeline = Pipeline.of("ppo").lateRewards(2000, -100);
        Session<float[], Integer> session = pipeline.session(Box.unbounded(1), new Discrete(2));
        try (session) {
            session.start(queues);

            int server = session.act();
            long decision = session.decision();
            session.observe(new Step<>(queues, 0, false));
            // Later, on any thread:
            session.reward(decision, -latency);

            assertThat(server).isBetween(0, 1);
        }
        assertThat(session.counts().learned()).isEqualTo(1);
    }

    @Test
    void simulation() {
        Simulation<float[], Integer> shop = (seed, agent) -> {
            Rng random = new Rng(seed);
            float[] stock = {0};
            for (int day = 0; day < 30; day++) {
                stock[0] += agent.decide(stock);
                float sold = Math.min(stock[0], random.nextInt(4));
                stock[0] -= sold;
                agent.reward(sold - 0.2 * stock[0]);
            }
            return Simulation.End.truncated(stock);
        };
        Pipeline<float[], Integer> pipeline = Pipeline.of("ppo", Box.unbounded(1), new Discrete(4), shop);

        assertThat(pipeline.steps(240)
                        .set("eval.final_episodes", 2)
                        .train()
                        .progress()
                        .episodes())
                .isEqualTo(8);
    }

    private static void serveOneVisit(DecisionStream<float[], Integer> stream) {
        stream.start(new float[] {0});
        stream.observe(new Step<>(new float[] {1}, stream.act(), true));
    }
}
