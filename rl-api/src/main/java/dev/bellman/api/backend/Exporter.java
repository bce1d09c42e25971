package dev.bellman.api.backend;

import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Tensor;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;

/** A {@link BackendProvider} that also writes graphs as ONNX files, which other programs can run. */
public interface Exporter {
    /** A model's input nodes, and its outputs by name, both in order. The first axis of each counts the rows. */
    record Ports(List<Node> inputs, Map<String, Node> outputs) {}

    /**
     * A self-contained model that takes batches of any size. Its inputs have the names of the input nodes.
     *
     * @param ports states the graph for a given number of rows
     * @param variables the value at which each variable is frozen
     * @param metadata text to store in the model, by key
     */
    byte[] export(IntFunction<Ports> ports, Function<Variable, Tensor> variables, Map<String, String> metadata);

    /** Loads {@code model} as another program would, runs it on {@code inputs} and fills {@code outputs}, both by name. */
    void run(byte[] model, Map<String, Tensor> inputs, Map<String, Tensor> outputs);
}
