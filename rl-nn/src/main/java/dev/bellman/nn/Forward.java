package dev.bellman.nn;

import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Tensor;
import java.util.function.UnaryOperator;

/** A compiled forward pass with one input and one output, as an agent needs in order to act. */
public final class Forward {
    private final Node input;
    private final Node output;
    private final Routine routine;

    /** Compiles what {@code network} states for {@code input}, whose shape fixes the size of a batch. */
    public Forward(NetworkBackend backend, Node input, UnaryOperator<Node> network) {
        this.input = input;
        output = network.apply(input);
        routine = backend.compile(Graph.of(output));
    }

    /** The output with the variables as they are now. The next call overwrites it. */
    public Tensor apply(Tensor batch) {
        routine.bind(input, batch);
        routine.run();
        return routine.result(output);
    }
}
