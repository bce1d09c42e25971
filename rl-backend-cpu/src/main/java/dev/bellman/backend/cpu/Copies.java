package dev.bellman.backend.cpu;

import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;

/** Steps that move elements from one layout to another: transposes, broadcasts, slices, padding and conversions. */
final class Copies {
    /** A contiguous run of this length is worth a block copy. */
    private static final int MIN_BLOCK = 16;

    /** Below this many bytes, the vector kernel is not worth compiling. */
    private static final int MIN_VECTOR_BYTES = 256;

    /** Copies {@code count} evenly spaced elements. */
    @FunctionalInterface
    private interface Line {
        void copy(int from, int sourceStride, int to, int targetStride, int count);
    }

    private Copies() {}

    static void add(Program program, float[] source, float[] target, int size) {
        program.addElements(
                size, Elementwise.CYCLES, (from, to) -> System.arraycopy(source, from, target, from, to - from));
    }

    static void add(Program program, float[] source, Layout sourceLayout, float[] target, Layout targetLayout) {
        walk(
                program,
                sourceLayout,
                Buffers.FIRST,
                targetLayout,
                Buffers.FIRST,
                (from, sourceStride, to, targetStride, count) ->
                        floats(source, from, sourceStride, target, to, targetStride, count));
    }

    static void broadcast(Program program, float[] source, Shape from, float[] target, Shape to) {
        add(program, source, Layout.broadcast(from, to), target, Layout.of(to));
    }

    /** Turns bytes or integers into floats, in row-major order of {@code shape}. */
    static void convert(
            Program program, Slot source, DataType type, Layout layout, float scale, float[] target, Shape shape) {
        Layout simple = layout.simplest();
        int run = simple.stride(simple.rank() - 1) == 1 ? simple.dim(simple.rank() - 1) : 0;
        if (type == DataType.BYTE && run == shape.size() && run >= MIN_VECTOR_BYTES) {
            Kernels kernels = program.kernels();
            program.addElements(
                    run,
                    Elementwise.CYCLES,
                    (from, to) -> kernels.convert(
                            source.get().bytes(), from - Buffers.FIRST, scale, target, from, to - from));
            return;
        }
        Line line = type == DataType.BYTE
                ? (from, sourceStride, to, targetStride, count) ->
                        bytes(source.get().bytes(), from, sourceStride, scale, target, to, targetStride, count)
                : (from, sourceStride, to, targetStride, count) -> {
                    int[] ints = source.get().ints();
                    for (int i = 0; i < count; i++) {
                        target[to + i * targetStride] = (float) ints[from + i * sourceStride] * scale;
                    }
                };
        walk(program, layout, 0, Layout.of(shape), Buffers.FIRST, line);
    }

    /** Moves bytes or integers as they are. */
    static void raw(Program program, Slot source, Layout layout, Tensor target) {
        walk(program, layout, 0, Layout.of(target.shape()), 0, (from, sourceStride, to, targetStride, count) -> {
            for (int i = 0; i < count; i++) {
                if (target.type() == DataType.BYTE) {
                    target.bytes()[to + i * targetStride] = source.get().bytes()[from + i * sourceStride];
                } else {
                    target.ints()[to + i * targetStride] = source.get().ints()[from + i * sourceStride];
                }
            }
        });
    }

    static void bytes(
            byte[] source,
            int from,
            int sourceStride,
            float scale,
            float[] target,
            int to,
            int targetStride,
            int count) {
        for (int i = 0; i < count; i++) {
            target[to + i * targetStride] = (source[from + i * sourceStride] & 0xFF) * scale;
        }
    }

    static void sum(float[] source, int from, float[] target, int to, int count) {
        for (int i = 0; i < count; i++) {
            target[to + i] += source[from + i];
        }
    }

    static void floats(
            float[] source, int from, int sourceStride, float[] target, int to, int targetStride, int count) {
        if (sourceStride == 1 && targetStride == 1) {
            System.arraycopy(source, from, target, to, count);
        } else if (sourceStride == 0 && targetStride == 1) {
            Arrays.fill(target, to, to + count, source[from]);
        } else {
            for (int i = 0; i < count; i++) {
                target[to + i * targetStride] = source[from + i * sourceStride];
            }
        }
    }

    /** Merges the axes that both layouts allow, and copies along the last if it is long enough, or else the longest. */
    private static void walk(
            Program program, Layout sourceLayout, int sourceFirst, Layout targetLayout, int targetFirst, Line line) {
        Layout source = sourceLayout.rank() == 0 ? Layout.of(Shape.of(1)) : sourceLayout;
        Layout target = targetLayout.rank() == 0 ? source : targetLayout;
        int outer = -1;
        int inner = 0;
        for (int axis = 0; axis < target.rank(); axis++) {
            if (target.dim(axis) > 1) {
                if (outer >= 0 && source.continues(outer, axis) && target.continues(outer, axis)) {
                    source = source.merge(outer, axis);
                    target = target.merge(outer, axis);
                }
                if (target.dim(axis) >= Math.min(MIN_BLOCK, target.dim(inner))) {
                    inner = axis;
                }
                outer = axis;
            }
        }
        int[] from = source.slice(inner, 0, 1).offsets(sourceFirst);
        int[] to = target.slice(inner, 0, 1).offsets(targetFirst);
        int sourceStride = source.stride(inner);
        int targetStride = target.stride(inner);
        int count = target.dim(inner);
        program.addItems(from.length, count, (first, end) -> {
            for (int i = first; i < end; i++) {
                line.copy(from[i], sourceStride, to[i], targetStride, count);
            }
        });
    }
}
