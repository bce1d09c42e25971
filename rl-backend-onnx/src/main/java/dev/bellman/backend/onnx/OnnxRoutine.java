package dev.bellman.backend.onnx;

import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.tensor.Tensor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A compiled graph. On a GPU a run only queues work, and the outputs are finished and fetched when one is asked for. */
final class OnnxRoutine implements Routine {
    private final Device device;
    private final Store store;
    private final GraphSplit split;
    private final List<Node> inputs;
    private final Device.Uploader uploader;
    private final Block outputs;
    private final Block fetched;
    private final Map<Node, Tensor> bound = new HashMap<>();
    private final Map<Node, Tensor> results = new HashMap<>();
    private @Nullable ProgramSequence work;
    private @Nullable ProgramSequence report;
    private int boundAtMoves;
    private boolean unread;

    OnnxRoutine(Graph graph, Device device, Store store) {
        this.device = device;
        this.store = store;
        graph.variables().forEach(store::buffer);
        inputs = graph.nodes().stream()
                .filter(node -> node.op() instanceof Op.Input)
                .toList();
        List<Node> outputNodes = graph.outputs().stream().distinct().toList();
        Block inputBlock = Block.of(inputs, device::allocate);
        uploader = device.uploader(inputBlock);
        outputs = Block.of(outputNodes, device::allocate);
        fetched = Block.of(outputNodes, device::allocateStaging);
        outputNodes.forEach(node -> results.put(node, Tensor.zeros(node.type(), node.shape())));
        split = new GraphSplit(graph, device, store, inputBlock, outputs);
    }

    @Override
    public void bind(Node input, Tensor tensor) {
        Buffer.requireFit(tensor, input.type(), input.shape());
        if (inputs.contains(input)) {
            bound.put(input, tensor);
        }
    }

    @Override
    public void run() {
        for (Node input : inputs) {
            if (!bound.containsKey(input)) {
                throw new IllegalStateException(input.op() + " is not bound");
            }
        }
        if (!inputs.isEmpty()) {
            uploader.upload(block -> block.buffers()
                    .forEach((input, buffer) ->
                            buffer.memory().copyFrom(Buffer.segment(Objects.requireNonNull(bound.get(input))))));
        }
        if (work == null || boundAtMoves != store.moves()) {
            release();
            work = split.work();
            boundAtMoves = store.moves();
        }
        work.launch();
        unread = true;
    }

    @Override
    public Tensor result(Node output) {
        Tensor result = results.get(output);
        if (result == null) {
            throw new IllegalArgumentException(output + " is not an output of this graph");
        }
        if (unread) {
            if (split.hasReport()) {
                report = report == null ? split.report() : report;
                report.launch();
            }
            device.copy(outputs.memory(), fetched.memory());
            unread = false;
        }
        Buffer.segment(result)
                .copyFrom(Objects.requireNonNull(fetched.buffers().get(output)).memory());
        return result;
    }

    void release() {
        Stream.of(work, report).filter(Objects::nonNull).forEach(ProgramSequence::close);
        work = null;
        report = null;
    }
}
