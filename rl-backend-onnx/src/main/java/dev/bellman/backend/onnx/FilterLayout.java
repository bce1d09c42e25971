package dev.bellman.backend.onnx;

import dev.bellman.api.tensor.Shape;
import java.util.List;

/**
 * ONNX takes a convolution's weights as {@code [filters, channels, height, width]}. Every variable of four axes is kept
 * that way on the device, and so are its gradient and its moments, so that an update transposes none of them.
 */
final class FilterLayout {
    static final List<Integer> TO_DEVICE = List.of(3, 2, 0, 1);
    static final List<Integer> FROM_DEVICE = List.of(2, 3, 1, 0);

    private FilterLayout() {}

    static boolean appliesTo(Shape shape) {
        return shape.rank() == TO_DEVICE.size();
    }

    static Shape onDevice(Shape shape) {
        return Shape.of(TO_DEVICE.stream().mapToInt(shape::dim).toArray());
    }

    /** Where on the device the element with this index lies. */
    static int position(Shape shape, int index) {
        int channels = shape.dim(2);
        int filters = shape.dim(3);
        int filter = index % filters;
        int channel = index / filters % channels;
        int tap = index / filters / channels;
        return (filter * channels + channel) * shape.dim(0) * shape.dim(1) + tap;
    }
}
