package dev.bellman.backend.cpu;

import java.util.Optional;

/** The kernels in plain Java, for a JVM that was started without the Vector module. */
final class ScalarKernels implements Kernels {
    private static final int LANES = 4;

    @Override
    public String name() {
        return "no vectors";
    }

    @Override
    public Optional<String> notice() {
        return Optional.of(
                "The cpu backend is many times slower than it could be: start Java with --add-modules=jdk.incubator.vector");
    }

    @Override
    public int lanes() {
        return LANES;
    }

    @Override
    public boolean hasWide() {
        return true;
    }

    @Override
    public int narrowRows() {
        return 1;
    }

    @Override
    public void wide(Tile tile, int row) {
        for (int i = row; i < Math.min(row + WIDE_ROWS, tile.rows); i++) {
            multiply(tile, i, WIDE_VECTORS * LANES);
        }
    }

    @Override
    public void narrow(Tile tile, int row) {
        multiply(tile, row, NARROW_VECTORS * LANES);
    }

    @Override
    public void interleave(
            int squares,
            float[] source,
            int from,
            int sourceStride,
            int sourceStep,
            float[] target,
            int to,
            int targetStride,
            int targetStep) {
        for (int i = 0; i < squares * LANES * LANES; i++) {
            int square = i / (LANES * LANES);
            int row = i / LANES % LANES;
            int lane = i % LANES;
            int sourceRow = row / 2 + lane % 2 * (LANES / 2);
            int sourceLane = lane / 2 + row % 2 * (LANES / 2);
            target[to + square * targetStep + row * targetStride + lane] =
                    source[from + square * sourceStep + sourceRow * sourceStride + sourceLane];
        }
    }

    @Override
    public void addSquares(float[] x, int from, int to, float[] sums) {
        for (int i = from; i < to; i++) {
            int at = Buffers.FIRST + (i - from) % SUMS;
            sums[at] = Math.fma(x[i], x[i], sums[at]);
        }
    }

    private static void multiply(Tile tile, int row, int width) {
        float[] b = tile.right.data;
        float[] c = tile.result.data;
        int to = tile.result.at(row);
        System.arraycopy(tile.start.data, tile.start.at(row), c, to, width);
        for (int run = 0; run < tile.runs; run++) {
            int left = tile.left.at(row) + run * tile.runStride;
            for (int k = 0; k < tile.runLength; k++) {
                float x = tile.left.data[left + k];
                int right = tile.right.at(run * tile.runLength + k);
                for (int j = 0; j < width; j++) {
                    c[to + j] = Math.fma(x, b[right + j], c[to + j]);
                }
            }
        }
    }
}
