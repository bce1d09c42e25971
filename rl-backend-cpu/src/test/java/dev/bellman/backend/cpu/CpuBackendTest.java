package dev.bellman.backend.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Node;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Optimizer;
import dev.bellman.testkit.BackendContract;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;

class CpuBackendTest extends BackendContract {
    @Override
    protected NetworkBackend create() {
        return new CpuBackendProvider().create(new NoSettings(), 2);
    }

    @Test
    void anIndexPastTheEndIsRefusedThoughBuffersArePadded() {
        Trial trial = new Trial(1);
        Node index = trial.given(Tensor.ofInts(Shape.of(1), 3));
        for (Node node : List.of(
                index.oneHot(3),
                trial.floats(3, 2).rows(index),
                trial.floats(3, 1).rows(index),
                trial.floats(1, 2).scatter(index, 3),
                trial.floats(1, 1).scatter(index, 3),
                trial.floats(1, 3).pick(index))) {
            assertThatThrownBy(() -> trial.run(node, Kernels.best(), 1)).isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    /** With the scalar kernels, since vectors are objects until the JIT has compiled their loops. */
    @Test
    void anUpdateAllocatesNothing() {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        try (NetworkBackend backend = new CpuBackend(new ScalarKernels(), 1)) {
            Optimizer optimizer = Training.optimizer(backend);
            long least = Long.MAX_VALUE;
            for (int step = 0; step < 5; step++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                optimizer.step(step);
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(least).isZero();
        }
    }
}
