package dev.bellman.benchmarks;

import dev.bellman.api.Rng;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.tensor.Shape;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A matrix product on the cpu backend. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH fills the parameters, then calls setUp.
public class GemmBenchmark {
    /** Rows x depth x columns. */
    @Param("64x256x256")
    public String shape;

    private NetworkBackend backend;
    private Routine routine;

    @Setup
    public void setUp() {
        int[] dims = Stream.of(shape.split("x", -1)).mapToInt(Integer::parseInt).toArray();
        Parameters operands = new Parameters("operands");
        Node left = operands.get("left", Shape.of(dims[0], dims[1]), Backends::floats);
        Node right = operands.get("right", Shape.of(dims[1], dims[2]), Backends::floats);
        backend = Backends.create("cpu");
        // Handing back the whole product would time a copy too.
        routine = backend.compile(
                Graph.of(left.matMul(right).reshape(1, dims[0] * dims[2]).slice(0, 1)));
        operands.initialize(backend, new Rng(1));
    }

    @Benchmark
    public void multiply() {
        routine.run();
    }

    @TearDown
    public void tearDown() {
        backend.close();
    }
}
