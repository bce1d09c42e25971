package dev.bellman.api.graph;

import dev.bellman.api.tensor.Shape;

/** A float tensor in a backend's store. The name is stable: checkpoints and policies are saved by it. */
public record Variable(String name, Shape shape) {
    /** A node for the value that this variable has when a run begins. */
    public Node read() {
        return Node.of(new Op.Read(this));
    }
}
