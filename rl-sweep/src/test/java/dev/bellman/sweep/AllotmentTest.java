package dev.bellman.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.sweep.LocalRunner.Allotment;
import org.junit.jupiter.api.Test;

class AllotmentTest {
    private static final long GIGABYTE = 1L << 30;

    @Test
    void smallTrialsGetACoreEach() {
        assertThat(Allotment.of(16, 32 * GIGABYTE, 16, 1000)).isEqualTo(new Allotment(16, 1, 32 * 1024 - 16 * 400));
    }

    @Test
    void largeTrialsRunFewerAtATimeOnMoreThreads() {
        Allotment allotment = Allotment.of(16, 32 * GIGABYTE, 16, 7 * GIGABYTE);
        assertThat(allotment.workers()).isEqualTo(4);
        assertThat(allotment.threads()).isEqualTo(4);
        assertThat(allotment.spareMegabytes() / allotment.megabytes(12 * GIGABYTE))
                .isEqualTo(2);
    }

    @Test
    void aTrialThatFillsTheMachineStillRunsAlone() {
        Allotment allotment = Allotment.of(2, 4 * GIGABYTE, 2, 4 * GIGABYTE);
        assertThat(allotment.workers()).isEqualTo(1);
        assertThat(allotment.megabytes(4 * GIGABYTE)).isEqualTo(allotment.spareMegabytes());
    }
}
