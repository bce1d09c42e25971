package dev.bellman.backend.onnx;

import dev.bellman.api.graph.Node;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.onnxruntime.IoBinding;
import org.bytedeco.onnxruntime.MemoryInfo;
import org.bytedeco.onnxruntime.RunOptions;
import org.bytedeco.onnxruntime.Session;
import org.bytedeco.onnxruntime.SessionOptions;
import org.bytedeco.onnxruntime.Value;
import org.bytedeco.onnxruntime.global.onnxruntime;
import org.jspecify.annotations.Nullable;

/** An ONNX Runtime session whose inputs and outputs are bound, once, to fixed buffers. A run allocates nothing. */
final class Program implements AutoCloseable {
    /** An address that JavaCPP neither owns nor reads. */
    private static final class Address extends Pointer {
        Address(MemorySegment memory) {
            address = memory.address();
        }
    }

    private final Device device;
    private final Session session;
    private final IoBinding binding;
    private final RunOptions runOptions = new RunOptions();
    private final MemoryInfo memoryInfo;
    private final Runnable execute = this::execute;

    Program(Device device, byte[] model, Map<String, Buffer> inputs, Map<String, Buffer> outputs) {
        this.device = device;
        try (SessionOptions options = new SessionOptions();
                BytePointer bytes = new BytePointer(model)) {
            // The higher levels gain only on constant weights, and their fused activations turn NaN into numbers.
            options.SetGraphOptimizationLevel(onnxruntime.ORT_ENABLE_BASIC);
            // A folded output would be copied from the host in the middle of a CUDA graph.
            options.AddConfigEntry("optimization.disable_specified_optimizers", "ConstantFolding");
            device.configure(options);
            session = new Session(Natives.require(), bytes, model.length, options);
        }
        memoryInfo = device.memoryInfo();
        binding = new IoBinding(session);
        inputs.forEach((name, buffer) -> bind(name, buffer, binding::BindInput));
        outputs.forEach((name, buffer) -> bind(name, buffer, binding::BindOutput));
    }

    /**
     * A program that computes the targets. Making it changes none of them.
     *
     * @param sources where a node's value lies already; null for one that has to be computed
     */
    static Program of(Device device, List<GraphSplit.Target> targets, Function<Node, @Nullable Buffer> sources) {
        OnnxGraph graph = new OnnxGraph();
        Map<Buffer, String> names = new HashMap<>();
        Map<String, Buffer> inputs = new HashMap<>();
        Lowering lowering = new Lowering(graph, node -> {
            Buffer source = sources.apply(node);
            return source == null
                    ? null
                    : names.computeIfAbsent(source, _ -> {
                        String name = graph.input("input" + inputs.size(), source.type(), source.shape());
                        inputs.put(name, source);
                        return name;
                    });
        });
        Map<String, Buffer> outputs = new HashMap<>();
        for (GraphSplit.Target target : targets) {
            Node node = target.node();
            outputs.put(graph.output(lowering.value(node), node.type(), node.shape()), target.buffer());
        }
        AtomicReference<@Nullable Program> made = new AtomicReference<>();
        device.call(() -> made.set(new Program(device, graph.model(Map.of()), inputs, outputs)));
        Program program = Objects.requireNonNull(made.get());
        device.capture(() -> program.runAndUndo(outputs.values()));
        return program;
    }

    void run() {
        device.call(execute);
    }

    @Override
    public void close() {
        device.call(() -> Stream.of(binding, session, runOptions, memoryInfo).forEach(Pointer::close));
    }

    private void execute() {
        session.Run(runOptions, binding);
    }

    private void runAndUndo(Collection<Buffer> written) {
        try (Arena arena = Arena.ofConfined()) {
            Map<Buffer, MemorySegment> saved = new HashMap<>();
            written.forEach(
                    buffer -> saved.put(buffer, arena.allocate(buffer.memory().byteSize())));
            saved.forEach((buffer, copy) -> device.copy(buffer.memory(), copy));
            execute();
            saved.forEach((buffer, copy) -> device.copy(copy, buffer.memory()));
        }
    }

    /** The binding keeps its own reference to the value. */
    private void bind(String name, Buffer buffer, BiConsumer<String, Value> binder) {
        try (Value value = Value.CreateTensor(
                memoryInfo.asOrtMemoryInfo(),
                new Address(buffer.memory()),
                buffer.memory().byteSize(),
                OnnxGraph.longs(buffer.shape()),
                buffer.shape().rank(),
                OnnxGraph.elementType(buffer.type()))) {
            binder.accept(name, value);
        }
    }
}
