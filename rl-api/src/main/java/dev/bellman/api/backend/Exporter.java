package dev.bellman.api.backend;

import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Tensor;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.function.IntFunction;

/** A {@link BackendProvider} that also writes graphs as ONNX files, which other programs can run. */
public interface Exporter {
    /**
     * A self-contained model that takes batches of any size. Its inputs have the names of the graph's input nodes.
     *
     * @param outputs states the outputs, by name and in order, for a given number of rows
     * @param variables the value at which each variable is frozen
     * @param metadata text to store in the model, by key
     */
    byte[] export(
            IntFunction<SequencedMap<String, Node>> outputs,
            Function<Variable, Tensor> variables,
            Map<String, String> metadata);

    /** Loads {@code model} as another program would, runs it on {@code inputs} and fills {@code outputs}, both by name. */
    void run(byte[] model, Map<String, Tensor> inputs, Map<String, Tensor> outputs);
}
