package dev.bellman.nn;

import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Tensor;
import java.util.LinkedHashMap;
import java.util.Map;

/** Graph inputs together with the buffers that feed them, so that no shape is stated twice and none is left unbound. */
public final class Inputs {
    private final Map<Node, Tensor> buffers = new LinkedHashMap<>();

    /** An input that reads whatever {@code buffer} holds when a routine runs. Its name is its own among these inputs. */
    public Node of(String name, Tensor buffer) {
        Node input = Node.input(name, buffer.type(), buffer.shape());
        buffers.put(input, buffer);
        return input;
    }

    /** Compiles {@code graph}, and binds those of these inputs that it uses. */
    public Routine compile(NetworkBackend backend, Graph graph) {
        Routine routine = backend.compile(graph);
        buffers.forEach(routine::bind);
        return routine;
    }
}
