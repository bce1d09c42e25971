package dev.bellman.runtime.program;

import java.util.Arrays;

/** The instructions that move elements, or reduce along an axis. {@link Opcode} lists their parameters. */
final class Indexing {
    private Indexing() {}

    static void copy(float[] x, int[] view, float[] out) {
        copy(x, view[0], view, 1, out, 0);
    }

    static void concat(float[] x, float[] y, int rows, float[] out) {
        int left = x.length / rows;
        int right = y.length / rows;
        for (int row = 0; row < rows; row++) {
            System.arraycopy(x, row * left, out, row * (left + right), left);
            System.arraycopy(y, row * right, out, row * (left + right) + left, right);
        }
    }

    static void sum(float[] x, int stride, float[] out) {
        int terms = x.length / out.length;
        for (int i = 0; i < out.length; i++) {
            int first = i / stride * stride * terms + i % stride;
            double sum = 0;
            for (int term = 0; term < terms; term++) {
                sum += x[first + term * stride];
            }
            out[i] = (float) sum;
        }
    }

    static void rowMax(float[] x, float[] out) {
        int width = x.length / out.length;
        for (int row = 0; row < out.length; row++) {
            float largest = Float.NEGATIVE_INFINITY;
            for (int i = 0; i < width; i++) {
                largest = Math.max(largest, x[row * width + i]);
            }
            out[row] = largest;
        }
    }

    static void argMax(float[] x, float[] out) {
        int width = x.length / out.length;
        for (int row = 0; row < out.length; row++) {
            int best = 0;
            for (int i = 1; i < width; i++) {
                best = x[row * width + i] > x[row * width + best] ? i : best;
            }
            out[row] = (float) best;
        }
    }

    static void oneHot(float[] indexes, float[] out) {
        int count = out.length / indexes.length;
        Arrays.fill(out, 0);
        for (int row = 0; row < indexes.length; row++) {
            if (indexes[row] >= 0 && indexes[row] < count) {
                out[row * count + (int) indexes[row]] = 1;
            }
        }
    }

    static void rows(float[] table, float[] indexes, float[] out) {
        int width = out.length / indexes.length;
        for (int row = 0; row < indexes.length; row++) {
            System.arraycopy(table, width * (int) indexes[row], out, row * width, width);
        }
    }

    /** Copies each window of the images into a row, or if {@code transposed} adds each row to its window. */
    static void windows(float[] images, float[] rows, int[] geometry, boolean transposed) {
        int height = geometry[0];
        int width = geometry[1];
        int channels = geometry[2];
        int windowHeight = geometry[3];
        int windowWidth = geometry[4];
        int down = (height + 2 * geometry[7] - windowHeight) / geometry[5] + 1;
        int across = (width + 2 * geometry[8] - windowWidth) / geometry[6] + 1;
        Arrays.fill(transposed ? images : rows, 0);
        int lines = rows.length / (windowWidth * channels);
        for (int line = 0; line < lines; line++) {
            int window = line / windowHeight;
            int y = window / across % down * geometry[5] - geometry[7] + line % windowHeight;
            int left = window % across * geometry[6] - geometry[8];
            int x = Math.max(left, 0);
            int length = (Math.min(left + windowWidth, width) - x) * channels;
            if (y < 0 || y >= height || length <= 0) {
                continue;
            }
            int inImage = ((window / across / down * height + y) * width + x) * channels;
            int inRow = (line * windowWidth + x - left) * channels;
            if (transposed) {
                for (int i = 0; i < length; i++) {
                    images[inImage + i] += rows[inRow + i];
                }
            } else {
                System.arraycopy(images, inImage, rows, inRow, length);
            }
        }
    }

    /** Copies the axes from the one whose extent is at {@code axis} on, and returns where {@code out} continues. */
    private static int copy(float[] x, int from, int[] view, int axis, float[] out, int to) {
        int extent = view[axis];
        int stride = view[axis + 1];
        if (extent == 0) {
            throw new IllegalArgumentException("an axis is empty");
        }
        int next = to;
        if (axis + 2 < view.length) {
            for (int i = 0; i < extent; i++) {
                next = copy(x, from + i * stride, view, axis + 2, out, next);
            }
        } else {
            for (int i = 0; i < extent; i++) {
                out[next++] = x[from + i * stride];
            }
        }
        return next;
    }
}
