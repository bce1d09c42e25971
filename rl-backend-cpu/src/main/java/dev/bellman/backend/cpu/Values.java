package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Node;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Where each node's value is: floats in a buffer, and bytes or integers in a slot. */
final class Values {
    private final Map<Node, float[]> buffers = new HashMap<>();
    private final Map<Node, Slot> slots = new HashMap<>();
    private final Fusion fusion;

    Values(Fusion fusion) {
        this.fusion = fusion;
    }

    void put(Node node, float[] buffer) {
        buffers.put(node, buffer);
    }

    void put(Node node, Slot slot) {
        slots.put(node, slot);
    }

    float[] floats(Node node) {
        return Objects.requireNonNull(buffers.get(fusion.owner(node)));
    }

    Slot slot(Node node) {
        return Objects.requireNonNull(slots.get(fusion.owner(node)));
    }
}
