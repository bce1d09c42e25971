package dev.bellman.env.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.env.operations.BinPacking.Cluster;
import dev.bellman.env.operations.BinPacking.Job;
import dev.bellman.env.operations.BinPacking.Placement;
import dev.bellman.env.operations.BinPacking.Server;
import dev.bellman.env.operations.BinPacking.Workload;
import dev.bellman.testkit.EnvironmentContract;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BinPackingTest extends EnvironmentContract {
    private static final Server EMPTY = new Server(32, 128);
    private final BinPacking packing = new BinPacking(120, 5, Workload.MIXED);

    @Override
    protected Environment<?, ?> create() {
        return new BinPacking(120, 5, Workload.MIXED);
    }

    @Test
    void startingAServerCostsWhatTheJobLeavesUnused() {
        assertThat(packing.reset(1)).isEqualTo(new Cluster(new Job(12, 24), 120, List.of(EMPTY)));
        Step<Cluster> step = packing.step(new Placement(0));
        assertThat(step.reward()).isEqualTo(-(20.0 / 32 + 104.0 / 128) / 2);
        assertThat(step.observation().servers()).containsExactly(new Server(20, 104), EMPTY);
        assertThat(packing.metrics()).isEqualTo(Map.of("servers", 1.0, "core_use", 0.375, "memory_use", 0.1875));
    }

    @Test
    void aJobNeedsBothItsCoresAndItsMemory() {
        Job job = new Job(4, 32);
        assertThat(new Server(4, 32).fits(job)).isTrue();
        assertThat(new Server(2, 64).fits(job)).isFalse();
        assertThat(new Server(16, 24).fits(job)).isFalse();
    }

    @Test
    void oneServerTooManyClosesTheFullest() {
        Cluster cluster = packing.reset(1);
        List<Server> started = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            started.add(EMPTY.with(cluster.job()));
            cluster = packing.step(new Placement(i)).observation();
        }
        cluster.servers().forEach(started::remove);
        assertThat(started).hasSize(1);
        assertThat(cluster.servers())
                .hasSize(6)
                .endsWith(EMPTY)
                .allMatch(open -> open.freeShare() >= started.getFirst().freeShare());
    }

    @ParameterizedTest
    @EnumSource(Workload.class)
    void theReturnIsMinusTheUnusedCapacity(Workload workload) {
        BinPacking large = new BinPacking(1000, BinPacking.MAX_OPEN, workload);
        double total = Episodes.play(large, BinPackingRule.TUNED, 1);
        Map<String, Double> metrics = large.metrics();
        double use = (metrics.get("core_use") + metrics.get("memory_use")) / 2;
        assertThat(total).isNegative().isCloseTo(-metrics.get("servers") * (1 - use), within(1e-9));
    }

    @Test
    void theRuleTakesTheTightestFitThatStaysInBalance() {
        List<Server> servers =
                List.of(new Server(2, 8), new Server(24, 96), new Server(12, 48), new Server(12, 24), EMPTY);
        assertThat(BinPackingRule.TUNED.apply(new Cluster(new Job(4, 16), 9, servers)))
                .isEqualTo(new Placement(2));
        assertThat(BinPackingRule.TUNED.apply(
                        new Cluster(new Job(4, 32), 9, List.of(new Server(12, 32), new Server(12, 64), EMPTY))))
                .isEqualTo(new Placement(1));
    }
}
