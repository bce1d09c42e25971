package dev.bellman.backend.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.BellmanException;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.testkit.BackendContract;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

/** The contract on the path that a GPU takes: a worker thread, staged copies, and a capture that must be undone. */
class SimulatedGpuTest extends BackendContract {
    private static final Variable TOTAL = new Variable("total", Shape.SCALAR);

    @Override
    protected NetworkBackend create() {
        return new OnnxBackend(new SimulatedGpu(), Executors.newSingleThreadExecutor(), List.of());
    }

    @Test
    void twoRunsAreAcceptedWhileTheDeviceIsBusy() {
        ExecutorService worker = Executors.newSingleThreadExecutor();
        CompletableFuture<?> busy = new CompletableFuture<>();
        try (NetworkBackend backend = new OnnxBackend(new SimulatedGpu(), worker, List.of())) {
            Node digit = Node.input("digit");
            Routine append = backend.compile(new Graph(
                    List.of(),
                    List.of(new Update.Assign(TOTAL, TOTAL.read().times(10).plus(digit)))));
            Tensor value = Tensor.scalar(1);
            append.bind(digit, value);
            worker.execute(busy::join);
            append.run();
            value.floats()[0] = 2;
            append.run();
            value.floats()[0] = 3;
            busy.complete(null);
            append.run();
            assertThat(backend.read(TOTAL).floats()).containsExactly(123);
        }
    }

    @Test
    void aFailureOnTheDeviceIsReportedAndItsMemoryIsStillFreed() {
        SimulatedGpu gpu = new SimulatedGpu();
        try (NetworkBackend backend = new OnnxBackend(gpu, Executors.newSingleThreadExecutor(), List.of())) {
            Node missingRow = TOTAL.read().reshape(1, 1).rows(Node.constant(Tensor.ofInts(Shape.of(1), 5)));
            backend.compile(Graph.of(missingRow)).run();
            assertThatThrownBy(() -> backend.read(TOTAL))
                    .isInstanceOf(BellmanException.class)
                    .hasMessageStartingWith("ONNX Runtime failed");
            assertThat(gpu.allocations).isNotEmpty();
        }
        assertThat(gpu.allocations).isEmpty();
    }

    @Test
    void theDeviceIsNamedAndSaysWhenItIsFull() {
        try (NetworkBackend backend = create()) {
            assertThat(backend.device()).isEqualTo("onnx on CUDA (Simulated 0)");
            assertThatThrownBy(() -> backend.compile(Graph.of(new Variable("huge", Shape.of(1 << 30)).read())))
                    .isInstanceOf(BellmanException.class)
                    .hasMessage("cudaMalloc failed: out of memory");
        }
    }
}
