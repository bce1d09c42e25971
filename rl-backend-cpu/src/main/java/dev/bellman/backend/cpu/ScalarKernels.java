package dev.bellman.backend.cpu;

import java.util.Optional;

/** The kernels in plain Java, for a JVM that was started without the Vector module. */
sealed class ScalarKernels implements Kernels permits UnfusedKernels {
    private static final int LANES = 4;

    @Override
    public String name() {
        return "no vectors";
    }

    @Override
    public Optional<String> notice() {
        return Optional.of(
                "The cpu backend is many times slower than it could be: start Java with --add-modules=jdk.incubator.vector -XX:ObjectAlignmentInBytes=64");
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
    public int sparseColumns() {
        return SparseGemm.COLUMNS;
    }

    @Override
    public void sparse(Tile tile, int row) {
        float[] c = tile.result.data;
        int to = tile.result.at(row);
        System.arraycopy(tile.start.data, tile.start.at(row), c, to, sparseColumns());
        for (int k = 0; k < tile.depth; k++) {
            float x = tile.source.data[tile.source.at(row) + k];
            if (x != 0) {
                addMultiple(x, tile.right.data, tile.right.at(0) + k * tile.rightStride, c, to, sparseColumns());
            }
        }
    }

    @Override
    public void interleave(
            float[] source,
            int from,
            int sourceGap,
            int sourceStep,
            float[] target,
            int to,
            int targetGap,
            int targetStep,
            int pairs) {
        for (int pair = 0; pair < pairs; pair++) {
            for (int i = 0; i < 2 * LANES; i++) {
                target[to + pair * targetStep + i / LANES * targetGap + i % LANES] =
                        source[from + pair * sourceStep + i % 2 * sourceGap + i / 2];
            }
        }
    }

    @Override
    public void pack(
            Tile.Corner source, int rows, int length, int runLength, int runStride, float[] target, int stride) {
        for (int row = 0; row < rows; row++) {
            for (int run = 0; run * runLength < length; run++) {
                System.arraycopy(
                        source.data,
                        source.at(row) + run * runStride,
                        target,
                        Buffers.FIRST + row * stride + run * runLength,
                        runLength);
            }
        }
    }

    @Override
    public void convert(byte[] source, int from, float scale, float[] target, int to, int count) {
        Copies.bytes(source, from, 1, scale, target, to, 1, count);
    }

    @Override
    public void spread(WinogradTransform mix, float[] cells, int from, float[] points, int to) {
        float[][] w = mix.weights;
        for (int i = 0; i < mix.cells.length * mix.length; i++) {
            int c = from + mix.cells[i / mix.length] + i % mix.length;
            int p = to + mix.points[i / mix.length] + i % mix.length;
            float x0 = cells[c];
            float x1 = cells[c + mix.cellGaps[1]];
            float x2 = cells[c + mix.cellGaps[2]];
            float x3 = cells[c + mix.cellGaps[3]];
            float even = FloatMath.fma(x2, w[1][2], x0 * w[1][0]);
            points[p] = FloatMath.fma(x2, w[0][2], x0 * w[0][0]);
            points[p + mix.pointGaps[1]] = FloatMath.fma(x1, w[1][1], even);
            points[p + mix.pointGaps[2]] = FloatMath.fma(x1, w[2][1], even);
            points[p + mix.pointGaps[3]] = FloatMath.fma(x3, w[3][3], FloatMath.fma(x2, w[3][2], x1 * w[3][1]));
        }
    }

    @Override
    public void gather(WinogradTransform mix, float[] points, int from, float[] cells, int to, boolean adds) {
        float[][] w = mix.weights;
        for (int i = 0; i < mix.cells.length * mix.length; i++) {
            int c = to + mix.cells[i / mix.length] + i % mix.length;
            int p = from + mix.points[i / mix.length] + i % mix.length;
            float y0 = points[p];
            float y3 = points[p + mix.pointGaps[3]];
            float sum = points[p + mix.pointGaps[1]] + points[p + mix.pointGaps[2]];
            float difference = points[p + mix.pointGaps[1]] - points[p + mix.pointGaps[2]];
            float x0 = adds ? cells[c] : 0;
            float x1 = adds ? cells[c + mix.cellGaps[1]] : 0;
            float x2 = adds ? cells[c + mix.cellGaps[2]] : 0;
            float x3 = adds ? cells[c + mix.cellGaps[3]] : 0;
            cells[c + mix.cellGaps[3]] = FloatMath.fma(y3, w[3][3], x3);
            cells[c + mix.cellGaps[2]] =
                    FloatMath.fma(y3, w[3][2], FloatMath.fma(sum, w[1][2], FloatMath.fma(y0, w[0][2], x2)));
            cells[c + mix.cellGaps[1]] = FloatMath.fma(y3, w[3][1], FloatMath.fma(difference, w[1][1], x1));
            cells[c] = FloatMath.fma(sum, w[1][0], FloatMath.fma(y0, w[0][0], x0));
        }
    }

    @Override
    public void add(float[] source, int from, float[] target, int to, int count) {
        Copies.sum(source, from, target, to, count);
    }

    @Override
    public void addProducts(float[] x, int xFrom, float[] y, int yFrom, int count, float[] sums) {
        for (int i = 0; i < count; i++) {
            int at = Buffers.FIRST + i % SUMS;
            sums[at] = FloatMath.fma(x[xFrom + i], y[yFrom + i], sums[at]);
        }
    }

    /** One row of a tile, {@code width} columns wide. */
    void multiply(Tile tile, int row, int width) {
        float[] b = tile.right.data;
        float[] c = tile.result.data;
        int to = tile.result.at(row);
        System.arraycopy(tile.start.data, tile.start.at(row), c, to, width);
        for (int k = 0; k < tile.depth; k++) {
            float x = tile.left[Buffers.FIRST + tile.leftOffset + row * Tile.STRIDE + k];
            addMultiple(x, b, tile.right.at(k), c, to, width);
        }
    }

    void addMultiple(float x, float[] b, int from, float[] c, int to, int width) {
        for (int j = 0; j < width; j++) {
            c[to + j] = FloatMath.fma(x, b[from + j], c[to + j]);
        }
    }
}
