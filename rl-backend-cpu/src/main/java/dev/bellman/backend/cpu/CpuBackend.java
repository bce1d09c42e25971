package dev.bellman.backend.cpu;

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

/** The store of variables, and the threads that its routines share. */
final class CpuBackend implements NetworkBackend {
    private final SortedMap<String, Variable> variables = new TreeMap<>();
    private final Map<String, float[]> store = new HashMap<>();
    private final Kernels kernels;
    private final Workers workers;

    CpuBackend(Kernels kernels, int threads) {
        this.kernels = kernels;
        this.workers = new Workers(threads);
    }

    @Override
    public Routine compile(Graph graph) {
        return new GraphCompiler(graph, this::data, new Program(kernels, workers.threads())).compile(workers);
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
        int threads = workers.threads();
        return "cpu (" + kernels.name() + (FloatMath.HAS_FMA ? ", " : ", no FMA, ") + threads
                + (threads == 1 ? " thread)" : " threads)");
    }

    @Override
    public List<String> notices() {
        return kernels.notices();
    }

    @Override
    public void close() {
        workers.close();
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
