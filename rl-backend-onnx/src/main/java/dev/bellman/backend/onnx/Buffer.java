package dev.bellman.backend.onnx;

import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * A tensor's place in native memory, on the host or on a device.
 *
 * @param filtersFirst whether the elements lie in the {@link FilterLayout}
 */
record Buffer(DataType type, Shape shape, MemorySegment memory, boolean filtersFirst) {
    Buffer(DataType type, Shape shape, MemorySegment memory) {
        this(type, shape, memory, false);
    }

    /** New memory for a value that stays on the device. */
    static Buffer resident(DataType type, Shape shape, Device device) {
        return new Buffer(type, shape, device.allocate(bytes(type, shape))).resident();
    }

    /** The same memory, in the layout of values that stay on the device. */
    Buffer resident() {
        return new Buffer(type, shape, memory, FilterLayout.appliesTo(shape));
    }

    /** Where the element with this index lies, in elements. */
    int position(int index) {
        return filtersFirst ? FilterLayout.position(shape, index) : index;
    }

    Shape storedShape() {
        return filtersFirst ? FilterLayout.onDevice(shape) : shape;
    }

    /** Where tensors of these sizes start when laid one after another, each aligned; last comes the total size. */
    static long[] offsets(LongStream bytes) {
        long[] offsets = LongStream.concat(
                        LongStream.of(0), bytes.map(size -> Math.ceilDiv(size, Device.ALIGNMENT) * Device.ALIGNMENT))
                .toArray();
        Arrays.parallelPrefix(offsets, Long::sum);
        return offsets;
    }

    static long bytes(DataType type, Shape shape) {
        return (long) shape.size() * type.bytes();
    }

    /** A tensor at {@code offset} in {@code block}. */
    static Buffer within(MemorySegment block, long offset, DataType type, Shape shape) {
        return new Buffer(type, shape, block.asSlice(offset, bytes(type, shape)));
    }

    static void requireFit(Tensor tensor, DataType type, Shape shape) {
        if (tensor.type() != type || !tensor.shape().equals(shape)) {
            throw new IllegalArgumentException("Expected " + type + shape + ", not " + tensor);
        }
    }

    /** A tensor's elements as raw memory. */
    static MemorySegment segment(Tensor tensor) {
        return switch (tensor.type()) {
            case FLOAT -> MemorySegment.ofArray(tensor.floats());
            case INT -> MemorySegment.ofArray(tensor.ints());
            case BYTE -> MemorySegment.ofArray(tensor.bytes());
        };
    }
}
