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
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The contract on the path that a GPU takes: queued work, staged copies, and a warm-up that must be undone. */
class SimulatedGpuTest extends BackendContract {
    private static final Variable TOTAL = new Variable("total", Shape.SCALAR);

    @Override
    protected NetworkBackend create() {
        return new OnnxBackend(new SimulatedGpu(), List.of());
    }

    @Test
    void severalRunsShareOneWaitAndEachSeesItsOwnInputs() {
        SimulatedGpu gpu = new SimulatedGpu();
        try (NetworkBackend backend = new OnnxBackend(gpu, List.of())) {
            Node bit = Node.input("bit");
            Routine append = backend.compile(new Graph(
                    List.of(),
                    List.of(new Update.Assign(TOTAL, TOTAL.read().times(2).plus(bit)))));
            Tensor value = Tensor.scalar(0);
            append.bind(bit, value);
            // The first runs allocate, which waits.
            IntStream.range(0, 3 * CudaUploader.RUNS_PER_WAIT).forEach(_ -> append.run());
            assertThat(backend.read(TOTAL).floats()).containsExactly(0);

            int before = gpu.cuda.waits;
            String bits = "110100100011101101011000";
            bits.chars().forEach(digit -> {
                value.floats()[0] = digit - '0';
                append.run();
            });

            assertThat(gpu.cuda.waits - before).isEqualTo(bits.length() / CudaUploader.RUNS_PER_WAIT - 2);
            assertThat(backend.read(TOTAL).floats()).containsExactly(Integer.parseInt(bits, 2));
        }
    }

    @Test
    void aRunWhoseOutputsAreReadWaitsOnce() {
        SimulatedGpu gpu = new SimulatedGpu();
        try (NetworkBackend backend = new OnnxBackend(gpu, List.of())) {
            Node sum = TOTAL.read().plus(Node.input("x"));
            Node square = sum.square();
            Routine add = backend.compile(new Graph(List.of(sum, square), List.of(new Update.Assign(TOTAL, sum))));
            add.bind(sum.operand(1), Tensor.scalar(3));
            add.run();
            add.result(square);

            int before = gpu.cuda.waits;
            add.run();

            assertThat(add.result(sum).floats()).containsExactly(6);
            assertThat(add.result(square).floats()).containsExactly(36);
            assertThat(gpu.cuda.waits - before).isOne();
        }
    }

    @Test
    void aFailureOnTheDeviceIsReportedAndItsMemoryIsStillFreed() {
        SimulatedGpu gpu = new SimulatedGpu();
        try (NetworkBackend backend = new OnnxBackend(gpu, List.of())) {
            Node missingRow = TOTAL.read().reshape(1, 1).rows(Node.constant(Tensor.ofInts(Shape.of(1), 5)));
            assertThatThrownBy(backend.compile(Graph.of(missingRow))::run)
                    .isInstanceOf(BellmanException.class)
                    .hasMessageStartingWith("ONNX Runtime failed");
            assertThat(gpu.cuda.live).isNotEmpty();
        }
        assertThat(gpu.cuda.live).isEmpty();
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
