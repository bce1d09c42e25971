package dev.bellman.nn;

import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Tensor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Graph inputs together with the buffers that feed them, so that no shape is stated twice and none is left unbound. */
public final class Inputs {
    private final Map<Node, Tensor> buffers = new LinkedHashMap<>();
    private final List<Routine> routines = new ArrayList<>();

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
        routines.add(routine);
        return routine;
    }

    /** Makes an input read {@code buffer}, in the routines compiled so far and in later ones. */
    public void bind(Node input, Tensor buffer) {
        buffers.put(input, buffer);
        for (int i = 0; i < routines.size(); i++) {
            routines.get(i).bind(input, buffer);
        }
    }
}
