package dev.bellman.backend.onnx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.backend.onnx.OnnxBackendProvider.Options;
import dev.bellman.backend.onnx.OnnxBackendProvider.Place;
import dev.bellman.testkit.BackendContract;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OnnxBackendTest extends BackendContract {
    private static final Variable FIRST = new Variable("first", Shape.of(3));
    private static final Variable SECOND = new Variable("second", Shape.of(2));
    private static final Variable THIRD = new Variable("third", Shape.of(1));

    private final OnnxBackendProvider provider = new OnnxBackendProvider();

    @Override
    protected NetworkBackend create() {
        return provider.create(new Options(Place.CPU, false), 1);
    }

    @Test
    void routinesFollowVariablesThatALaterOptimizerPacks() {
        try (NetworkBackend backend = create()) {
            Node total = FIRST.read()
                    .sum()
                    .plus(SECOND.read().sum())
                    .plus(THIRD.read().sum());
            Routine early = backend.compile(Graph.of(total));
            backend.write(SECOND, Tensor.ofFloats(SECOND.shape(), 10, 20));
            early.run();
            backend.compile(stepUp(FIRST, SECOND)).run();
            backend.compile(stepUp(SECOND, THIRD)).run();
            backend.compile(stepUp(FIRST, SECOND)).run();
            early.run();
            assertThat(early.result(total).floats()).containsExactly(3 * 2 + 13 + 23 + 1);
        }
    }

    @Test
    void withoutCudaAutoSaysWhyAndCudaIsRefused() {
        assumeFalse(CudaBackendTest.hasCuda(), "this machine has CUDA");
        String lack = CudaRequirements.missing().getFirst();
        try (NetworkBackend backend = provider.create(new Options(Place.AUTO, true), 2)) {
            assertThat(backend.device()).isEqualTo("onnx on the CPU (2 threads)");
            assertThat(backend.notices()).singleElement().asString().contains(lack);
        }
        assertThatThrownBy(() -> provider.create(new Options(Place.CUDA, true), 1))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining(lack);
        assertThat(provider.diagnose().get("CUDA")).contains(lack);
    }

    @Test
    void aMillionCallsLeaveNativeMemoryFlat() throws Throwable {
        try (NetworkBackend backend = create()) {
            Node input = Node.input("x", 3);
            Node sum = FIRST.read().plus(input);
            Routine routine = backend.compile(new Graph(List.of(sum), List.of(new Update.Assign(FIRST, sum))));
            routine.bind(input, Tensor.ofFloats(input.shape(), 1, 0, -1));
            long[] outsideHeap = new long[5];
            for (int fifth = 0; fifth < outsideHeap.length; fifth++) {
                for (int call = 0; call < 200_000; call++) {
                    routine.run();
                    routine.result(sum);
                }
                outsideHeap[fifth] = bytesFromMalloc();
            }
            assertThat(routine.result(sum).floats()).containsExactly(1e6f, 0, -1e6f);
            // The smallest leak that malloc allows, 32 bytes a call, would add 6.4 MB to every fifth. The JIT adds to
            // some.
            assertThat(IntStream.range(1, 5)
                            .mapToLong(i -> outsideHeap[i] - outsideHeap[i - 1])
                            .min()
                            .orElseThrow())
                    .isLessThan(1 << 20);
        }
    }

    /** Unlike the process's size, this does not move with the Java heap. */
    private static long bytesFromMalloc() throws Throwable {
        Linker linker = Linker.nativeLinker();
        Optional<MemorySegment> mallinfo = linker.defaultLookup().find("mallinfo2");
        assumeTrue(mallinfo.isPresent(), "needs glibc's mallinfo2");
        MemoryLayout counters = MemoryLayout.structLayout(MemoryLayout.sequenceLayout(10, ValueLayout.JAVA_LONG));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment info = (MemorySegment) linker.downcallHandle(mallinfo.get(), FunctionDescriptor.of(counters))
                    .invoke(arena);
            long mapped = info.getAtIndex(ValueLayout.JAVA_LONG, 4);
            long inUse = info.getAtIndex(ValueLayout.JAVA_LONG, 7);
            return mapped + inUse;
        }
    }

    /** Adds 1 to each element, through optimizer steps that are alike. */
    private static Graph stepUp(Variable... variables) {
        Node one = Node.scalar(1);
        return new Graph(
                List.of(),
                Stream.of(variables)
                        .<Update>map(weights -> new Update.Momentum(
                                new Update.Descent(weights, weights.read().filled(-1), one, one),
                                new Variable(weights.name() + "/velocity", weights.shape()),
                                0))
                        .toList());
    }
}
