package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Node;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Where each node's value is: floats in a buffer, and bytes or integers in a slot. */
final class Values {
    private final Map<Node, float[]> buffers = new HashMap<>();
    private final Map<Node, Slot> slots = new HashMap<>();
    private final Map<Node, Images> frames = new HashMap<>();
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

    /** Says that a node has no buffer, since the convolutions that use it convert the frames themselves. */
    void put(Node node, ChannelsLast planes) {
        frames.put(node, new Images(planes));
    }

    Images images(Node node) {
        Images images = frames.get(fusion.owner(node));
        return images == null ? new Images(floats(node)) : images;
    }

    float[] floats(Node node) {
        return Objects.requireNonNull(buffers.get(fusion.owner(node)));
    }

    Slot slot(Node node) {
        return Objects.requireNonNull(slots.get(fusion.owner(node)));
    }
}
