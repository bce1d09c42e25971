package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Convolution;
import dev.bellman.api.tensor.Shape;
import java.util.Arrays;
import java.util.List;

/** Where the elements of a tensor lie in an array: an extent and a stride for each axis. */
final class Layout {
    private final int[] dims;
    private final int[] strides;
    private final int origin;

    Layout(int[] dims, int[] strides, int origin) {
        this.dims = dims;
        this.strides = strides;
        this.origin = origin;
    }

    /** Row-major. */
    static Layout of(Shape shape) {
        int[] dims = shape.dims();
        int[] strides = new int[dims.length];
        int stride = 1;
        for (int axis = dims.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride *= dims[axis];
        }
        return new Layout(dims, strides, 0);
    }

    /** A row-major tensor of the shape {@code from}, repeated to fill {@code to}. */
    static Layout broadcast(Shape from, Shape to) {
        Layout plain = of(from);
        int[] strides = new int[to.rank()];
        for (int axis = 0; axis < from.rank(); axis++) {
            strides[axis] = from.dim(axis) == 1 ? 0 : plain.strides[axis];
        }
        return new Layout(to.dims(), strides, 0);
    }

    /** The same elements in the same order, with as few axes as can be, and at least three. */
    Layout simplest() {
        int rank = Math.max(3, dims.length);
        Layout result = new Layout(new int[rank], new int[rank], origin);
        Arrays.fill(result.dims, 1);
        int next = rank;
        for (int axis = dims.length - 1; axis >= 0; axis--) {
            if (next < rank && strides[axis] == (long) result.dims[next] * result.strides[next]) {
                result.dims[next] *= dims[axis];
            } else if (dims[axis] > 1) {
                result.dims[--next] = dims[axis];
                result.strides[next] = strides[axis];
            }
        }
        return result;
    }

    int rank() {
        return dims.length;
    }

    int dim(int axis) {
        return dims[axis];
    }

    int stride(int axis) {
        return strides[axis];
    }

    Layout slice(int axis, int from, int count) {
        int[] sliced = dims.clone();
        sliced[axis] = count;
        return new Layout(sliced, strides, origin + from * strides[axis]);
    }

    /** Of images without padding, the first window of a convolution. */
    Layout window(Convolution geometry) {
        return slice(0, 0, 1)
                .slice(1, 0, geometry.weights().dim(0))
                .slice(2, 0, geometry.weights().dim(1));
    }

    /** Likewise the first element of each window. */
    Layout windowOrigins(Convolution geometry) {
        return new Layout(
                geometry.output().without(3).dims(),
                new int[] {strides[0], geometry.strideHeight() * strides[1], geometry.strideWidth() * strides[2]},
                origin);
    }

    Layout transpose(List<Integer> axes) {
        Layout result = new Layout(new int[dims.length], new int[dims.length], origin);
        for (int axis = 0; axis < dims.length; axis++) {
            result.dims[axis] = dims[axes.get(axis)];
            result.strides[axis] = strides[axes.get(axis)];
        }
        return result;
    }

    /** Whether walking {@code axis} to its end arrives at the next index of {@code outer}. */
    boolean continues(int outer, int axis) {
        return strides[outer] == (long) dims[axis] * strides[axis];
    }

    /** The same elements with {@code outer} folded into {@code axis}, which {@link #continues} it. */
    Layout merge(int outer, int axis) {
        return slice(axis, 0, dims[outer] * dims[axis]).slice(outer, 0, 1);
    }

    /** The index of every element, in row-major order, in an array whose data begins at {@code first}. */
    int[] offsets(int first) {
        int[] offsets = {first + origin};
        for (int axis = 0; axis < dims.length; axis++) {
            int[] finer = new int[offsets.length * dims[axis]];
            for (int i = 0; i < finer.length; i++) {
                finer[i] = offsets[i / dims[axis]] + i % dims[axis] * strides[axis];
            }
            offsets = finer;
        }
        return offsets;
    }
}
