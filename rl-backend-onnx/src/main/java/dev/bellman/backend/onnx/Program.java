package dev.bellman.backend.onnx;

import dev.bellman.api.graph.Node;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

    Program(Device device, byte[] model, Map<String, Buffer> inputs, Map<String, Buffer> outputs) {
        this.device = device;
        try (SessionOptions options = new SessionOptions();
                BytePointer bytes = new BytePointer(model)) {
            // The model is as it should run. A folded output, for one, would be copied from the host in a CUDA graph.
            options.SetGraphOptimizationLevel(onnxruntime.ORT_DISABLE_ALL);
            options.AddConfigEntry("session.disable_quant_qdq", "1");
            device.configure(options);
            session = new Session(Natives.require(), bytes, model.length, options);
        }
        runOptions.AddConfigEntry("disable_synchronize_execution_providers", "1");
        memoryInfo = device.memoryInfo();
        binding = new IoBinding(session);
        inputs.forEach((name, buffer) -> bind(name, buffer, binding::BindInput));
        outputs.forEach((name, buffer) -> bind(name, buffer, binding::BindOutput));
    }

    /**
     * A program that computes the targets.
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
                        String name = graph.input("input" + inputs.size(), source.type(), source.storedShape());
                        inputs.put(name, source);
                        return source.filtersFirst() ? graph.transpose(name, FilterLayout.FROM_DEVICE) : name;
                    });
        });
        Map<String, Buffer> outputs = new HashMap<>();
        for (GraphSplit.Target target : targets) {
            Buffer buffer = target.buffer();
            String value = lowering.value(target.node());
            OnnxGraph.Elements elements = graph.elements(
                    buffer.filtersFirst() ? graph.transpose(value, FilterLayout.TO_DEVICE) : value,
                    buffer.storedShape());
            outputs.put(
                    graph.output(elements.source(), buffer.type(), elements.shape()),
                    new Buffer(buffer.type(), elements.shape(), buffer.memory()));
        }
        byte[] model = graph.model(Map.of());
        return device.call(() -> new Program(device, model, inputs, outputs));
    }

    /** On a GPU this only queues the work. */
    void run() {
        session.Run(runOptions, binding);
    }

    @Override
    public void close() {
        device.run(() -> Stream.of(binding, session, runOptions, memoryInfo).forEach(Pointer::close));
    }

    /** The binding keeps its own reference to the value. */
    private void bind(String name, Buffer buffer, BiConsumer<String, Value> binder) {
        try (Value value = Value.CreateTensor(
                memoryInfo.asOrtMemoryInfo(),
                new Address(buffer.memory()),
                buffer.memory().byteSize(),
                OnnxGraph.longs(buffer.storedShape()),
                buffer.shape().rank(),
                OnnxGraph.elementType(buffer.type()))) {
            binder.accept(name, value);
        }
    }
}
