package dev.bellman.backend.cpu;

import dev.bellman.api.ThreadPool;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The store of variables, and the threads that its routines share. */
final class CpuBackend implements NetworkBackend {
    private final SortedMap<String, Variable> variables = new TreeMap<>();
    private final Map<String, float[]> store = new HashMap<>();
    private final Kernels kernels;
    private final ThreadPool pool;
    private final boolean ownsPool;
    private final @Nullable Scratch[] scratches;

    CpuBackend(Kernels kernels, int threads) {
        this(kernels, new ThreadPool(threads), true);
    }

    CpuBackend(Kernels kernels, ThreadPool pool, boolean ownsPool) {
        this.kernels = kernels;
        this.pool = pool;
        this.ownsPool = ownsPool;
        this.scratches = new Scratch[pool.threads()];
    }

    @Override
    public Routine compile(Graph graph) {
        return new GraphCompiler(graph, this::data, new Program(kernels, pool.threads())).compile(this::bind);
    }

    @Override
    public Tensor read(Variable variable) {
        Tensor value = Tensor.zeros(DataType.FLOAT, variable.shape());
        Buffers.read(data(variable), value);
        return value;
    }

    @Override
    public void write(Variable variable, Tensor value) {
        if (value.type() != DataType.FLOAT || !value.shape().equals(variable.shape())) {
            throw new IllegalArgumentException("Cannot write " + value + " to " + variable);
        }
        Buffers.write(value, data(variable));
    }

    @Override
    public List<Variable> variables() {
        return List.copyOf(variables.values());
    }

    @Override
    public String device() {
        int threads = pool.threads();
        return "cpu (" + kernels.name() + (FloatMath.HAS_FMA ? ", " : ", no FMA, ") + threads
                + (threads == 1 ? " thread)" : " threads)");
    }

    @Override
    public List<String> notices() {
        return kernels.notices();
    }

    @Override
    public void close() {
        if (ownsPool) {
            pool.close();
        }
    }

    @Override
    public boolean hasOwnThreads() {
        return ownsPool;
    }

    /** What runs a step on the pool. */
    private Runnable bind(ParallelStep step) {
        ParallelStep.Work work = step.work();
        if (step.parts() == 1) {
            Scratch own = scratch(0);
            return () -> work.run(0, own);
        }
        ThreadPool.Job job = (part, thread) -> work.run(part, scratch(thread));
        return () -> pool.run(step.parts(), job);
    }

    private Scratch scratch(int thread) {
        Scratch scratch = scratches[thread];
        if (scratch == null) {
            scratch = new Scratch(thread);
            scratches[thread] = scratch;
        }
        return scratch;
    }

    private float[] data(Variable variable) {
        Shape shape = variables.computeIfAbsent(variable.name(), _ -> variable).shape();
        if (!shape.equals(variable.shape())) {
            throw new IllegalArgumentException(
                    variable.name() + " has the shape " + shape + ", not " + variable.shape());
        }
        return store.computeIfAbsent(variable.name(), _ -> Buffers.allocate(shape.size()));
    }
}
