package dev.bellman.backend.onnx;

import dev.bellman.api.graph.Node;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;

/** The values of several nodes side by side in one allocation, so that one copy moves them all. */
record Block(MemorySegment memory, Map<Node, Buffer> buffers) {
    static Block of(List<Node> nodes, LongFunction<MemorySegment> allocator) {
        long[] offsets = Buffer.offsets(nodes.stream().mapToLong(node -> Buffer.bytes(node.type(), node.shape())));
        MemorySegment memory = nodes.isEmpty() ? MemorySegment.NULL : allocator.apply(offsets[nodes.size()]);
        Map<Node, Buffer> buffers = new LinkedHashMap<>();
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(i);
            buffers.put(node, Buffer.within(memory, offsets[i], node.type(), node.shape()));
        }
        return new Block(memory, buffers);
    }

    /** The same buffers in other memory of the same size. */
    Block in(MemorySegment other) {
        return of(List.copyOf(buffers.keySet()), _ -> other);
    }
}
