package dev.bellman.api.graph;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.tensor.Shape;

/**
 * The geometry of a two-dimensional cross-correlation. Images are {@code [batch, height, width, channels]} and weights are
 * {@code [kernel height, kernel width, channels, filters]}. Zeros pad both sides; rows and columns that the last stride
 * does not reach are ignored.
 */
public record Convolution(Shape images, Shape weights, int strideHeight, int strideWidth, int padHeight, int padWidth) {
    public Convolution {
        if (images.rank() != 4 || weights.rank() != 4 || images.dim(3) != weights.dim(2)) {
            throw new IllegalArgumentException("Cannot convolve images " + images + " with weights " + weights);
        }
        if (strideHeight < 1 || strideWidth < 1 || padHeight < 0 || padWidth < 0) {
            throw new IllegalArgumentException("Strides must be positive, and padding cannot be negative");
        }
        if (images.dim(1) + 2 * padHeight < weights.dim(0) || images.dim(2) + 2 * padWidth < weights.dim(1)) {
            throw new InvalidInputException("A " + weights.dim(0) + "x" + weights.dim(1)
                    + " convolution does not fit an image of " + images.dim(1) + "x" + images.dim(2));
        }
    }

    /** {@code [batch, output height, output width, filters]}. */
    public Shape output() {
        return Shape.of(
                images.dim(0),
                (images.dim(1) + 2 * padHeight - weights.dim(0)) / strideHeight + 1,
                (images.dim(2) + 2 * padWidth - weights.dim(1)) / strideWidth + 1,
                weights.dim(3));
    }
}
