package dev.bellman.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ThreadPoolTest {
    private final ThreadPool pool = new ThreadPool(3);

    @AfterEach
    void close() {
        pool.close();
    }

    @Test
    void eachPartRunsOnceBeforeTheJobReturns() {
        AtomicIntegerArray runs = new AtomicIntegerArray(7);
        for (int round = 1; round <= 5_000; round++) {
            pool.run(runs.length(), (part, _) -> runs.incrementAndGet(part));
            for (int part = 0; part < runs.length(); part++) {
                assertThat(runs.get(part)).isEqualTo(round);
            }
        }
    }

    @Test
    void theFirstFailureReachesTheCallerAndLeavesThePoolUsable() {
        assertThatThrownBy(() -> pool.run(6, (part, _) -> Objects.checkIndex(part, 3)))
                .hasMessageStartingWith("Index 3 ");
        AtomicInteger runs = new AtomicInteger();
        pool.run(4, (_, _) -> runs.incrementAndGet());
        assertThat(runs).hasValue(4);
    }

    @Test
    void theCallersOwnFailureComesBeforeThatOfAPart() {
        assertThatThrownBy(() -> pool.run(2, (part, _) -> Objects.checkIndex(part, 0), () -> Objects.checkIndex(9, 0)))
                .hasMessageStartingWith("Index 9 ");
        assertThatCode(() -> pool.run(2, (_, _) -> {}, () -> {})).doesNotThrowAnyException();
    }

    @Test
    void twoJobsAtOnceShareTheSameThreads() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        AtomicInteger runs = new AtomicInteger();
        ThreadPool.Job job = (_, _) -> {
            threads.add(Thread.currentThread());
            runs.incrementAndGet();
        };
        for (int round = 1; round <= 2_000; round++) {
            pool.run(5, job, () -> pool.run(4, job));
            assertThat(runs).hasValue(9 * round);
        }
        assertThat(threads).hasSizeLessThanOrEqualTo(3);
    }

    @Test
    void partsThatWaitDoSoSideBySide() {
        CyclicBarrier all = new CyclicBarrier(3);
        assertThatCode(() -> pool.run(
                        3,
                        (_, _) -> assertThatCode(() -> all.await(20, TimeUnit.SECONDS))
                                .doesNotThrowAnyException(),
                        () -> {}))
                .doesNotThrowAnyException();
    }
}
