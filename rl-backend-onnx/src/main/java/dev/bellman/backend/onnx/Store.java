package dev.bellman.backend.onnx;

import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The variables, on the device. Those that one optimizer changes are packed side by side, so that its step is a dozen
 * kernels over one long vector rather than a dozen for each variable.
 */
final class Store {
    private record Entry(Variable variable, Buffer buffer, List<Variable> pack) {}

    private final Device device;
    private final Map<String, Entry> entries = new TreeMap<>();
    private final Map<List<Variable>, Buffer> packs = new HashMap<>();
    private int moves;

    Store(Device device) {
        this.device = device;
    }

    Buffer buffer(Variable variable) {
        return entry(variable).buffer();
    }

    List<Variable> variables() {
        return entries.values().stream().map(Entry::variable).toList();
    }

    /** Changes whenever a variable's address does. */
    int moves() {
        return moves;
    }

    /** Whether {@link #pack} can take these variables: none is packed with others already. */
    boolean canPack(List<Variable> variables) {
        return packs.containsKey(variables)
                || variables.stream()
                        .allMatch(variable -> entry(variable).pack().isEmpty());
    }

    /** One vector that holds the variables in this order, laid out as a {@link Block} of their shapes is. */
    Buffer pack(List<Variable> variables) {
        return variables.size() == 1
                ? buffer(variables.getFirst())
                : packs.computeIfAbsent(variables, this::moveTogether);
    }

    Tensor read(Variable variable) {
        Tensor value = Tensor.zeros(DataType.FLOAT, variable.shape());
        Buffer buffer = buffer(variable);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment staged = arena.allocate(ValueLayout.JAVA_FLOAT, value.floats().length);
            device.copy(buffer.memory(), staged);
            for (int i = 0; i < value.floats().length; i++) {
                value.floats()[i] = staged.getAtIndex(ValueLayout.JAVA_FLOAT, buffer.position(i));
            }
        }
        return value;
    }

    void write(Variable variable, Tensor value) {
        Buffer.requireFit(value, DataType.FLOAT, variable.shape());
        Buffer buffer = buffer(variable);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment staged = arena.allocate(ValueLayout.JAVA_FLOAT, value.floats().length);
            for (int i = 0; i < value.floats().length; i++) {
                staged.setAtIndex(ValueLayout.JAVA_FLOAT, buffer.position(i), value.floats()[i]);
            }
            device.copy(staged, buffer.memory());
        }
    }

    /** All of a block of floats, gaps included, as one vector. */
    static Buffer vector(Block block) {
        return new Buffer(
                DataType.FLOAT, Shape.of(Math.toIntExact(block.memory().byteSize() / Float.BYTES)), block.memory());
    }

    private Buffer moveTogether(List<Variable> variables) {
        Block block = Block.of(variables.stream().map(Variable::read).toList(), device::allocate);
        Iterator<Buffer> places = block.buffers().values().iterator();
        for (Variable variable : variables) {
            Buffer place = places.next().resident();
            device.copy(buffer(variable).memory(), place.memory());
            entries.put(variable.name(), new Entry(variable, place, variables));
        }
        moves++;
        return vector(block);
    }

    private Entry entry(Variable variable) {
        Entry entry = entries.computeIfAbsent(
                variable.name(),
                _ -> new Entry(variable, Buffer.resident(DataType.FLOAT, variable.shape(), device), List.of()));
        if (!entry.variable().equals(variable)) {
            throw new IllegalArgumentException(
                    variable.name() + " has the shape " + entry.variable().shape() + ", not " + variable.shape());
        }
        return entry;
    }
}
