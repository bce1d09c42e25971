package dev.bellman.backend.onnx;

import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;

/** Variables on one device, and routines that share them. */
final class OnnxBackend implements NetworkBackend {
    private final Device device;
    private final Store store;
    private final List<String> notices;
    private final List<OnnxRoutine> routines = new ArrayList<>();
    private boolean closed;

    /** Takes over {@code device}. */
    OnnxBackend(Device device, List<String> notices) {
        this.device = device;
        this.store = new Store(device);
        this.notices = notices;
    }

    @Override
    public Routine compile(Graph graph) {
        routines.add(new OnnxRoutine(graph, device, store));
        return routines.getLast();
    }

    @Override
    public Tensor read(Variable variable) {
        return store.read(variable);
    }

    @Override
    public void write(Variable variable, Tensor value) {
        store.write(variable, value);
    }

    @Override
    public List<Variable> variables() {
        return store.variables();
    }

    @Override
    public String device() {
        return device.name();
    }

    @Override
    public boolean hasOwnThreads() {
        return device instanceof HostDevice;
    }

    @Override
    public List<String> notices() {
        return notices;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            routines.forEach(OnnxRoutine::release);
            device.close();
        }
    }
}
