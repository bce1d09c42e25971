package dev.bellman.backend.onnx;

import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.tensor.Tensor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * A compiled graph. The caller's thread uploads the inputs into one of two slots on the device and goes on, while the
 * queue's thread may still be running the previous call, so sampling and uploads overlap the device's work.
 */
final class OnnxRoutine implements Routine {
    /** Inputs that wait on the device for their run. */
    private static final class Slot {
        final Block inputs;
        CompletableFuture<?> run = CompletableFuture.completedFuture(null);

        Slot(Block inputs) {
            this.inputs = inputs;
        }
    }

    private final Device device;
    private final DeviceQueue queue;
    private final Store store;
    private final GraphSplit plan;
    private final Block stagedInputs;
    private final Block inputs;
    private final Block outputs;
    private final Block stagedOutputs;
    private final Map<Node, Tensor> bound = new HashMap<>();
    private final Map<Node, Tensor> results = new HashMap<>();
    private Slot latest;
    private Slot spare;

    // Only the queue's thread touches these two.
    private List<Program> programs = List.of();
    private int boundAtMoves = -1;

    OnnxRoutine(Graph graph, Device device, DeviceQueue queue, Store store) {
        this.device = device;
        this.queue = queue;
        this.store = store;
        graph.variables().forEach(store::buffer);
        List<Node> inputNodes = graph.nodes().stream()
                .filter(node -> node.op() instanceof Op.Input)
                .toList();
        List<Node> outputNodes = graph.outputs().stream().distinct().toList();
        stagedInputs = Block.of(inputNodes, device::allocateStaging);
        latest = new Slot(Block.of(inputNodes, device::allocate));
        spare = new Slot(Block.of(inputNodes, device::allocate));
        inputs = Block.of(inputNodes, device::allocate);
        outputs = Block.of(outputNodes, device::allocate);
        stagedOutputs = Block.of(outputNodes, device::allocateStaging);
        outputNodes.forEach(node -> results.put(node, Tensor.zeros(node.type(), node.shape())));
        plan = new GraphSplit(graph, device, store, inputs, outputs);
    }

    @Override
    public void bind(Node input, Tensor tensor) {
        Buffer.requireFit(tensor, input.type(), input.shape());
        if (inputs.buffers().containsKey(input)) {
            bound.put(input, tensor);
        }
    }

    @Override
    public void run() {
        stagedInputs.buffers().forEach((input, buffer) -> {
            Tensor tensor = bound.get(input);
            if (tensor == null) {
                throw new IllegalStateException(input.op() + " is not bound");
            }
            buffer.memory().copyFrom(Buffer.segment(tensor));
        });
        Slot slot = spare;
        spare = latest;
        latest = slot;
        DeviceQueue.await(slot.run);
        stagedInputs.copyTo(slot.inputs, device);
        slot.run = queue.submit(() -> execute(slot.inputs));
    }

    @Override
    public Tensor result(Node output) {
        Tensor result = results.get(output);
        Buffer staged = stagedOutputs.buffers().get(output);
        if (result == null || staged == null) {
            throw new IllegalArgumentException(output + " is not an output of this graph");
        }
        DeviceQueue.await(latest.run);
        Buffer.segment(result).copyFrom(staged.memory());
        return result;
    }

    void release() {
        programs.forEach(Program::close);
        programs = List.of();
    }

    private void execute(Block uploaded) {
        uploaded.copyTo(inputs, device);
        if (boundAtMoves != store.moves()) {
            release();
            programs = plan.programs();
            boundAtMoves = store.moves();
        }
        programs.forEach(Program::run);
        outputs.copyTo(stagedOutputs, device);
    }
}
