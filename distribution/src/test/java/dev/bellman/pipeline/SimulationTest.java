package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.bellman.api.env.Decider;
import dev.bellman.api.env.Simulation;
import dev.bellman.api.env.SimulationEnvironment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.Discrete;
import dev.bellman.core.Pipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SimulationTest {
    @TempDir
    Path folder;

    private final AtomicInteger running = new AtomicInteger();

    @Test
    void itTrainsAndResumesJustAsItsSteppedTwin() throws IOException {
        settings(Pipeline.of("ppo", () -> new Detour(7)))
                .steps(1500)
                .out(folder.resolve("stepped"))
                .train();
        for (int steps : new int[] {1203, 1500}) {
            settings(Pipeline.of("ppo", new Discrete(3), new Discrete(2), this::detour))
                    .steps(steps)
                    .resumeOrStart(folder.resolve("simulated"))
                    .train();
        }
        assertThat(Logs.weights(folder.resolve("simulated"))).isEqualTo(Logs.weights(folder.resolve("stepped")));
        assertThat(running).hasValue(0);
    }

    @Test
    void aResetStopsTheEpisodeUnderWay() {
        try (SimulationEnvironment<Integer, Integer> environment = environment(this::detour)) {
            environment.reset(0);
            environment.reset(1);
            assertThat(running).hasValue(1);
            assertThat(environment.step(Detour.LONG)).isEqualTo(new Step<>(1, 0, false).withElapsed(7));
            assertThat(environment.step(0)).isEqualTo(new Step<>(0, 2, true));
            assertThat(environment.metrics()).containsExactly(entry("arrival", 108.0));
        }
    }

    @Test
    void itsFailuresReachTheCaller() {
        assertThatThrownBy(() ->
                        environment((_, _) -> Simulation.End.terminated(0)).reset(0))
                .hasMessageContaining("before its first decision");
        SimulationEnvironment<Integer, Integer> backwards = environment((_, agent) -> {
            agent.clock(5);
            agent.decide(0);
            agent.clock(4);
            return Simulation.End.truncated(0);
        });
        backwards.reset(0);
        assertThatThrownBy(() -> backwards.step(0)).hasMessage("the clock cannot go from 5.0 to 4.0");
        Simulation<Integer, Integer> broken = (_, agent) -> {
            agent.decide(0);
            throw new IOException("no model file");
        };
        assertThatThrownBy(Pipeline.of("ppo", new Discrete(3), new Discrete(2), broken)::train)
                .hasMessageContaining("no model file");
    }

    private Simulation.End<Integer> detour(long unusedSeed, Decider<Integer, Integer> agent) {
        running.incrementAndGet();
        try {
            agent.clock(100);
            int road = agent.decide(0);
            double time = road == Detour.LONG ? 107 : 101;
            agent.clock(time);
            agent.decide(1 + road);
            agent.reward(road == Detour.LONG ? 2 : 1);
            agent.clock(time + 1);
            agent.metric("arrival", time + 1);
            return Simulation.End.terminated(0);
        } finally {
            running.decrementAndGet();
        }
    }

    private static SimulationEnvironment<Integer, Integer> environment(Simulation<Integer, Integer> simulation) {
        return SimulationEnvironment.of(new Discrete(3), new Discrete(2), simulation);
    }

    private static Pipeline<Integer, Integer> settings(Pipeline<Integer, Integer> pipeline) {
        return pipeline.set("copies", 3).set("eval", Map.of("every_steps", 600, "episodes", 3, "final_episodes", 3));
    }
}
