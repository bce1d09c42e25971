package dev.bellman.core.preprocess;

import dev.bellman.api.graph.Node;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Optional;

/** Area resizing in exact integer arithmetic: rows first, then columns, then one rounding. */
final class Resize implements Preprocessor<byte[], byte[]> {
    private final Bytes output;
    private final Axis rows;
    private final Axis columns;
    private final int channels;
    private final long wholeWeight;

    Resize(Shape input, int height, int width) {
        output = new Bytes(input.with(0, height).with(1, width));
        rows = new Axis(input.dim(0), height);
        columns = new Axis(input.dim(1), width);
        channels = input.rank() == 2 ? 1 : input.dim(2);
        wholeWeight = (long) rows.wholeWeight * columns.wholeWeight;
    }

    @Override
    public Bytes outputSpace() {
        return output;
    }

    @Override
    public Filter<byte[], byte[]> newFilter() {
        byte[] resized = new byte[output.shape().size()];
        int[] line = new int[columns.from * channels];
        long[] sums = new long[columns.from + 1];
        int width = columns.to * channels;
        return image -> {
            for (int row = 0; row < rows.to; row++) {
                if (repeats(image, row, line.length)) {
                    System.arraycopy(resized, (row - 1) * width, resized, row * width, width);
                } else {
                    blendRows(image, row, line);
                    blendColumns(line, sums, resized, row * width);
                }
            }
            return resized;
        };
    }

    /** Whether the old rows under this new row and the one above are all equal, as most are in a drawn image. */
    private boolean repeats(byte[] image, int row, int length) {
        if (row == 0) {
            return false;
        }
        int from = rows.first[row - 1] * length;
        int to = (rows.first[row] + rows.taps) * length;
        return Arrays.equals(image, from, to - length, image, from + length, to);
    }

    private void blendRows(byte[] image, int row, int[] line) {
        Arrays.fill(line, 0);
        for (int tap = 0; tap < rows.taps; tap++) {
            int weight = rows.weights[row * rows.taps + tap];
            int offset = (rows.first[row] + tap) * line.length;
            for (int i = 0; i < line.length; i++) {
                line[i] += weight * (image[offset + i] & 0xff);
            }
        }
    }

    /** A new pixel's sum is the difference between the line's integrals up to its two edges. */
    private void blendColumns(int[] line, long[] sums, byte[] resized, int offset) {
        // With the extra half, a product lies further from a whole number than its error, so it truncates exactly.
        double rounding = (wholeWeight >> 1) + 0.5;
        double reciprocal = 1.0 / wholeWeight;
        for (int channel = 0; channel < channels; channel++) {
            long sum = 0;
            for (int old = 0; old < columns.from; old++) {
                sum += line[old * channels + channel];
                sums[old + 1] = sum;
            }
            long left = 0;
            for (int column = 0; column < columns.to; column++) {
                int old = columns.last[column];
                long right = columns.narrow * sums[old] + columns.lastPart[column] * (sums[old + 1] - sums[old]);
                resized[offset + column * channels + channel] = (byte) (int) ((right - left + rounding) * reciprocal);
                left = right;
            }
        }
    }

    @Override
    public Optional<Node> asGraph(Node batch) {
        int count = batch.dim(0);
        Node planes = batch.toFloat()
                .reshape(count, rows.from, columns.from, channels)
                .transpose(0, 3, 1, 2);
        Node sums = rows.blendLastAxis(columns.blendLastAxis(planes).transpose(0, 1, 3, 2))
                .transpose(0, 3, 2, 1);
        Node means = sums.plus(wholeWeight / 2.0)
                .dividedBy(sums.filled((double) wholeWeight))
                .floor();
        return Optional.of(means.reshape(output.shape().prepend(count)));
    }

    /** How much of each old pixel lies under each new one, along one axis. */
    private static final class Axis {
        final int from;
        final int to;
        final int wholeWeight;
        final int taps;
        final int[] first;
        final int[] weights;
        final long narrow;
        // The old pixel in which each new one ends, and how far into it.
        final int[] last;
        final int[] lastPart;

        Axis(int from, int to) {
            this.from = from;
            this.to = to;
            // On a common scale, an old pixel is `narrow` long and a new one `wholeWeight`.
            int divisor = BigInteger.valueOf(from).gcd(BigInteger.valueOf(to)).intValue();
            narrow = to / divisor;
            wholeWeight = from / divisor;
            taps = (int) Math.min(from, Math.ceilDiv(wholeWeight - 1, narrow) + 1);
            first = new int[to];
            weights = new int[to * taps];
            last = new int[to];
            lastPart = new int[to];
            for (int pixel = 0; pixel < to; pixel++) {
                long start = (long) pixel * wholeWeight;
                last[pixel] = (int) ((start + wholeWeight - 1) / narrow);
                lastPart[pixel] = (int) (start + wholeWeight - last[pixel] * narrow);
                first[pixel] = (int) Math.min(start / narrow, from - taps);
                for (int tap = 0; tap < taps; tap++) {
                    long old = (first[pixel] + tap) * narrow;
                    weights[pixel * taps + tap] =
                            (int) Math.max(0, Math.min(start + wholeWeight, old + narrow) - Math.max(start, old));
                }
            }
        }

        Node blendLastAxis(Node values) {
            Tensor matrix = Tensor.zeros(DataType.FLOAT, Shape.of(from, to));
            for (int i = 0; i < weights.length; i++) {
                matrix.floats()[(first[i / taps] + i % taps) * to + i / taps] = weights[i];
            }
            Shape shape = values.shape();
            return values.reshape(shape.size() / from, from)
                    .matMul(Node.constant(matrix))
                    .reshape(shape.with(-1, to));
        }
    }
}
