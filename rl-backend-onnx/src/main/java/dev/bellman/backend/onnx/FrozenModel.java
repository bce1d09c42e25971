package dev.bellman.backend.onnx;

import dev.bellman.api.BellmanException;
import dev.bellman.api.backend.Exporter.Ports;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Tensor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A graph as a self-contained ONNX file: its variables are constants, and its batch has any size. */
final class FrozenModel {
    private FrozenModel() {}

    static byte[] write(IntFunction<Ports> ports, Function<Variable, Tensor> variables, Map<String, String> metadata) {
        int batch = telltaleBatch(Graph.sorted(ports.apply(1).outputs().values()));
        Ports stated = ports.apply(batch);
        OnnxGraph graph = new OnnxGraph(batch);
        stated.inputs().forEach(node -> graph.input(((Op.Input) node.op()).name(), node.type(), node.shape()));
        Lowering lowering = new Lowering(graph, node -> switch (node.op()) {
            case Op.Input input -> input.name();
            case Op.Read(Variable variable) -> graph.constant(variables.apply(variable));
            default -> null;
        });
        stated.outputs().forEach((name, node) -> graph.output(name, lowering.value(node), node.type(), node.shape()));
        return graph.model(metadata);
    }

    static void run(byte[] model, Map<String, Tensor> inputs, Map<String, Tensor> outputs) {
        try (Device device = new HostDevice(1)) {
            Map<String, Buffer> results = copies(outputs, device);
            try (Program program = new Program(device, model, copies(inputs, device), results)) {
                program.run();
            } catch (RuntimeException e) {
                throw new BellmanException("ONNX Runtime cannot run the model: " + e.getMessage(), e);
            }
            results.forEach((name, buffer) ->
                    Buffer.segment(Objects.requireNonNull(outputs.get(name))).copyFrom(buffer.memory()));
        }
    }

    /**
     * The least number of rows that shows which extents grow with the batch: a prime that divides no extent of the graph
     * for one row. The graph is stated for that many, and its multiples are then left open.
     */
    private static int telltaleBatch(List<Node> oneRow) {
        return IntStream.iterate(2, rows -> rows + 1)
                .filter(rows -> IntStream.range(2, rows).noneMatch(divisor -> rows % divisor == 0))
                .filter(prime -> oneRow.stream().noneMatch(node -> node.shape().size() % prime == 0))
                .findFirst()
                .orElseThrow();
    }

    private static Map<String, Buffer> copies(Map<String, Tensor> tensors, Device device) {
        Map<String, Buffer> buffers = new HashMap<>();
        tensors.forEach((name, tensor) -> buffers.put(
                name,
                new Buffer(
                        tensor.type(),
                        tensor.shape(),
                        device.allocate(Buffer.segment(tensor).byteSize()).copyFrom(Buffer.segment(tensor)))));
        return buffers;
    }
}
