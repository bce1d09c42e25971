package dev.bellman.backend.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WorkersTest {
    private final Workers workers = new Workers(3);

    @AfterEach
    void close() {
        workers.close();
    }

    @Test
    void eachPartRunsOnceBeforeTheStepReturns() {
        AtomicIntegerArray runs = new AtomicIntegerArray(7);
        Step step = new Step(runs.length(), (part, _) -> runs.incrementAndGet(part));
        for (int round = 1; round <= 5_000; round++) {
            workers.run(step);
            for (int part = 0; part < runs.length(); part++) {
                assertThat(runs.get(part)).isEqualTo(round);
            }
        }
    }

    @Test
    void aFailureReachesTheCallerAndLeavesTheWorkersUsable() {
        Step failing = new Step(4, (part, _) -> Objects.checkIndex(part, 3));
        assertThatThrownBy(() -> workers.run(failing)).hasCauseInstanceOf(IndexOutOfBoundsException.class);
        AtomicInteger runs = new AtomicInteger();
        workers.run(new Step(4, (_, _) -> runs.incrementAndGet()));
        assertThat(runs).hasValue(4);
    }
}
