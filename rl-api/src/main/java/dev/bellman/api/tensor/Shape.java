package dev.bellman.api.tensor;

import dev.bellman.api.InvalidInputException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The immutable extents of a row-major tensor. Every extent is positive; a negative axis counts from the end. */
public final class Shape {
    /** The shape of a single number. */
    public static final Shape SCALAR = new Shape(new int[0]);

    private static final int MAX_SIZE = Integer.MAX_VALUE - 64;

    private final int[] dims;
    private final int size;

    private Shape(int[] dims) {
        long product = 1;
        for (int dim : dims) {
            product *= dim;
            if (dim <= 0 || product > MAX_SIZE) {
                throw new InvalidInputException("A tensor cannot have the shape " + Arrays.toString(dims)
                        + ": it must hold between 1 and " + MAX_SIZE + " elements");
            }
        }
        this.dims = dims;
        this.size = (int) product;
    }

    public static Shape of(int... dims) {
        return new Shape(dims.clone());
    }

    public int rank() {
        return dims.length;
    }

    public int dim(int axis) {
        return dims[axis(axis)];
    }

    public int[] dims() {
        return dims.clone();
    }

    /** The number of elements. */
    public int size() {
        return size;
    }

    /** Turns an axis that may count from the end into one that counts from the start. */
    public int axis(int axis) {
        if (axis < -dims.length || axis >= dims.length) {
            throw new IllegalArgumentException(this + " has no axis " + axis);
        }
        return axis < 0 ? axis + dims.length : axis;
    }

    /** This shape with a new first axis. */
    public Shape prepend(int dim) {
        return new Shape(
                IntStream.concat(IntStream.of(dim), Arrays.stream(dims)).toArray());
    }

    /** This shape with a new last axis. */
    public Shape append(int dim) {
        return new Shape(
                IntStream.concat(Arrays.stream(dims), IntStream.of(dim)).toArray());
    }

    /** This shape with one extent replaced. */
    public Shape with(int axis, int dim) {
        int[] changed = dims();
        changed[axis(axis)] = dim;
        return new Shape(changed);
    }

    /** This shape with one axis removed. */
    public Shape without(int axis) {
        int removed = axis(axis);
        return new Shape(IntStream.range(0, dims.length)
                .filter(i -> i != removed)
                .map(i -> dims[i])
                .toArray());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Shape shape && Arrays.equals(dims, shape.dims);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(dims);
    }

    @Override
    public String toString() {
        return Arrays.toString(dims);
    }
}
