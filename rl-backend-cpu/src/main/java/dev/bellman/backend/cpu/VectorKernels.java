package dev.bellman.backend.cpu;

import java.util.Optional;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The only class that uses the Vector API. The tiles are written out, because vectors stay in registers only as local
 * variables of one method.
 */
final class VectorKernels implements Kernels {
    private static final VectorSpecies<Float> SPECIES =
            FloatVector.SPECIES_PREFERRED.length() > 16 ? FloatVector.SPECIES_512 : FloatVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length();
    private static final int HALF = LANES / 2;

    /** AVX-512 and Arm have 32 vector registers. AVX2 has 16, where 16 accumulators would spill. */
    private static final boolean MANY_REGISTERS = LANES == 16 || "aarch64".equals(System.getProperty("os.arch"));

    /** Indexes that take lanes from two vectors in turn: a vector for their low halves, then one for the high. */
    private static final float[] INTERLEAVED = interleaved();

    @Override
    public String name() {
        return SPECIES.vectorBitSize() + "-bit vectors";
    }

    @Override
    public Optional<String> notice() {
        return Optional.empty();
    }

    @Override
    public int lanes() {
        return LANES;
    }

    @Override
    public boolean hasWide() {
        return MANY_REGISTERS;
    }

    @Override
    public int narrowRows() {
        return MANY_REGISTERS ? 8 : 6;
    }

    @Override
    public void wide(Tile tile, int row) {
        int last = tile.rows - 1;
        int row1 = Math.min(row + 1, last);
        int row2 = Math.min(row + 2, last);
        int row3 = Math.min(row + 3, last);
        float[] start = tile.start.data;
        int at;
        at = tile.start.at(row);
        FloatVector c00 = FloatVector.fromArray(SPECIES, start, at);
        FloatVector c01 = FloatVector.fromArray(SPECIES, start, at + LANES);
        FloatVector c02 = FloatVector.fromArray(SPECIES, start, at + 2 * LANES);
        FloatVector c03 = FloatVector.fromArray(SPECIES, start, at + 3 * LANES);
        at = tile.start.at(row1);
        FloatVector c10 = FloatVector.fromArray(SPECIES, start, at);
        FloatVector c11 = FloatVector.fromArray(SPECIES, start, at + LANES);
        FloatVector c12 = FloatVector.fromArray(SPECIES, start, at + 2 * LANES);
        FloatVector c13 = FloatVector.fromArray(SPECIES, start, at + 3 * LANES);
        at = tile.start.at(row2);
        FloatVector c20 = FloatVector.fromArray(SPECIES, start, at);
        FloatVector c21 = FloatVector.fromArray(SPECIES, start, at + LANES);
        FloatVector c22 = FloatVector.fromArray(SPECIES, start, at + 2 * LANES);
        FloatVector c23 = FloatVector.fromArray(SPECIES, start, at + 3 * LANES);
        at = tile.start.at(row3);
        FloatVector c30 = FloatVector.fromArray(SPECIES, start, at);
        FloatVector c31 = FloatVector.fromArray(SPECIES, start, at + LANES);
        FloatVector c32 = FloatVector.fromArray(SPECIES, start, at + 2 * LANES);
        FloatVector c33 = FloatVector.fromArray(SPECIES, start, at + 3 * LANES);
        float[] a = tile.left.data;
        float[] b = tile.right.data;
        int[] bRows = tile.right.rows;
        int bShift = tile.right.shift;
        int length = tile.runLength;
        int run = 0;
        do {
            int shift = run * tile.runStride;
            int first = tile.right.first + run * length;
            int a0 = tile.left.at(row) + shift;
            int a1 = tile.left.at(row1) + shift;
            int a2 = tile.left.at(row2) + shift;
            int a3 = tile.left.at(row3) + shift;
            for (int k = 0; k < length; k++) {
                at = bRows[first + k] + bShift;
                FloatVector b0 = FloatVector.fromArray(SPECIES, b, at);
                FloatVector b1 = FloatVector.fromArray(SPECIES, b, at + LANES);
                FloatVector b2 = FloatVector.fromArray(SPECIES, b, at + 2 * LANES);
                FloatVector b3 = FloatVector.fromArray(SPECIES, b, at + 3 * LANES);
                FloatVector x = FloatVector.broadcast(SPECIES, a[a0 + k]);
                c00 = x.fma(b0, c00);
                c01 = x.fma(b1, c01);
                c02 = x.fma(b2, c02);
                c03 = x.fma(b3, c03);
                x = FloatVector.broadcast(SPECIES, a[a1 + k]);
                c10 = x.fma(b0, c10);
                c11 = x.fma(b1, c11);
                c12 = x.fma(b2, c12);
                c13 = x.fma(b3, c13);
                x = FloatVector.broadcast(SPECIES, a[a2 + k]);
                c20 = x.fma(b0, c20);
                c21 = x.fma(b1, c21);
                c22 = x.fma(b2, c22);
                c23 = x.fma(b3, c23);
                x = FloatVector.broadcast(SPECIES, a[a3 + k]);
                c30 = x.fma(b0, c30);
                c31 = x.fma(b1, c31);
                c32 = x.fma(b2, c32);
                c33 = x.fma(b3, c33);
            }
        } while (++run < tile.runs);
        float[] c = tile.result.data;
        at = tile.result.at(row);
        c00.intoArray(c, at);
        c01.intoArray(c, at + LANES);
        c02.intoArray(c, at + 2 * LANES);
        c03.intoArray(c, at + 3 * LANES);
        at = tile.result.at(row1);
        c10.intoArray(c, at);
        c11.intoArray(c, at + LANES);
        c12.intoArray(c, at + 2 * LANES);
        c13.intoArray(c, at + 3 * LANES);
        at = tile.result.at(row2);
        c20.intoArray(c, at);
        c21.intoArray(c, at + LANES);
        c22.intoArray(c, at + 2 * LANES);
        c23.intoArray(c, at + 3 * LANES);
        at = tile.result.at(row3);
        c30.intoArray(c, at);
        c31.intoArray(c, at + LANES);
        c32.intoArray(c, at + 2 * LANES);
        c33.intoArray(c, at + 3 * LANES);
    }

    @Override
    public void narrow(Tile tile, int row) {
        int last = tile.rows - 1;
        int row1 = Math.min(row + 1, last);
        int row2 = Math.min(row + 2, last);
        int row3 = Math.min(row + 3, last);
        int row4 = Math.min(row + 4, last);
        int row5 = Math.min(row + 5, last);
        int row6 = Math.min(row + 6, last);
        int row7 = Math.min(row + 7, last);
        float[] start = tile.start.data;
        int at;
        at = tile.start.at(row);
        FloatVector c00 = FloatVector.fromArray(SPECIES, start, at);
        FloatVector c01 = FloatVector.fromArray(SPECIES, start, at + LANES);
        at = tile.start.at(row1);
        FloatVector c10 = FloatVector.fromArray(SPECIES, start, at);
        FloatVector c11 = FloatVector.fromArray(SPECIES, start, at + LANES);
        at = tile.start.at(row2);
        FloatVector c20 = FloatVector.fromArray(SPECIES, start, at);
        FloatVector c21 = FloatVector.fromArray(SPECIES, start, at + LANES);
        at = tile.start.at(row3);
        FloatVector c30 = FloatVector.fromArray(SPECIES, start, at);
        FloatVector c31 = FloatVector.fromArray(SPECIES, start, at + LANES);
        at = tile.start.at(row4);
        FloatVector c40 = FloatVector.fromArray(SPECIES, start, at);
        FloatVector c41 = FloatVector.fromArray(SPECIES, start, at + LANES);
        at = tile.start.at(row5);
        FloatVector c50 = FloatVector.fromArray(SPECIES, start, at);
        FloatVector c51 = FloatVector.fromArray(SPECIES, start, at + LANES);
        at = tile.start.at(row6);
        FloatVector c60 = FloatVector.fromArray(SPECIES, start, at);
        FloatVector c61 = FloatVector.fromArray(SPECIES, start, at + LANES);
        at = tile.start.at(row7);
        FloatVector c70 = FloatVector.fromArray(SPECIES, start, at);
        FloatVector c71 = FloatVector.fromArray(SPECIES, start, at + LANES);
        float[] a = tile.left.data;
        float[] b = tile.right.data;
        int[] bRows = tile.right.rows;
        int bShift = tile.right.shift;
        int length = tile.runLength;
        int run = 0;
        do {
            int shift = run * tile.runStride;
            int first = tile.right.first + run * length;
            int a0 = tile.left.at(row) + shift;
            int a1 = tile.left.at(row1) + shift;
            int a2 = tile.left.at(row2) + shift;
            int a3 = tile.left.at(row3) + shift;
            int a4 = tile.left.at(row4) + shift;
            int a5 = tile.left.at(row5) + shift;
            int a6 = tile.left.at(row6) + shift;
            int a7 = tile.left.at(row7) + shift;
            for (int k = 0; k < length; k++) {
                at = bRows[first + k] + bShift;
                FloatVector b0 = FloatVector.fromArray(SPECIES, b, at);
                FloatVector b1 = FloatVector.fromArray(SPECIES, b, at + LANES);
                FloatVector x = FloatVector.broadcast(SPECIES, a[a0 + k]);
                c00 = x.fma(b0, c00);
                c01 = x.fma(b1, c01);
                x = FloatVector.broadcast(SPECIES, a[a1 + k]);
                c10 = x.fma(b0, c10);
                c11 = x.fma(b1, c11);
                x = FloatVector.broadcast(SPECIES, a[a2 + k]);
                c20 = x.fma(b0, c20);
                c21 = x.fma(b1, c21);
                x = FloatVector.broadcast(SPECIES, a[a3 + k]);
                c30 = x.fma(b0, c30);
                c31 = x.fma(b1, c31);
                x = FloatVector.broadcast(SPECIES, a[a4 + k]);
                c40 = x.fma(b0, c40);
                c41 = x.fma(b1, c41);
                x = FloatVector.broadcast(SPECIES, a[a5 + k]);
                c50 = x.fma(b0, c50);
                c51 = x.fma(b1, c51);
                if (MANY_REGISTERS) {
                    x = FloatVector.broadcast(SPECIES, a[a6 + k]);
                    c60 = x.fma(b0, c60);
                    c61 = x.fma(b1, c61);
                    x = FloatVector.broadcast(SPECIES, a[a7 + k]);
                    c70 = x.fma(b0, c70);
                    c71 = x.fma(b1, c71);
                }
            }
        } while (++run < tile.runs);
        float[] c = tile.result.data;
        at = tile.result.at(row);
        c00.intoArray(c, at);
        c01.intoArray(c, at + LANES);
        at = tile.result.at(row1);
        c10.intoArray(c, at);
        c11.intoArray(c, at + LANES);
        at = tile.result.at(row2);
        c20.intoArray(c, at);
        c21.intoArray(c, at + LANES);
        at = tile.result.at(row3);
        c30.intoArray(c, at);
        c31.intoArray(c, at + LANES);
        at = tile.result.at(row4);
        c40.intoArray(c, at);
        c41.intoArray(c, at + LANES);
        at = tile.result.at(row5);
        c50.intoArray(c, at);
        c51.intoArray(c, at + LANES);
        if (MANY_REGISTERS) {
            at = tile.result.at(row6);
            c60.intoArray(c, at);
            c61.intoArray(c, at + LANES);
            at = tile.result.at(row7);
            c70.intoArray(c, at);
            c71.intoArray(c, at + LANES);
        }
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
        FloatVector low = FloatVector.fromArray(SPECIES, INTERLEAVED, 0);
        FloatVector high = FloatVector.fromArray(SPECIES, INTERLEAVED, LANES);
        for (int i = 0; i < squares * HALF; i++) {
            int square = i >> Integer.numberOfTrailingZeros(HALF);
            int row = i & (HALF - 1);
            int in = from + square * sourceStep + row * sourceStride;
            int out = to + square * targetStep + 2 * row * targetStride;
            FloatVector upper = FloatVector.fromArray(SPECIES, source, in);
            FloatVector lower = FloatVector.fromArray(SPECIES, source, in + HALF * sourceStride);
            low.selectFrom(upper, lower).intoArray(target, out);
            high.selectFrom(upper, lower).intoArray(target, out + targetStride);
        }
    }

    @Override
    public void addSquares(float[] x, int from, int to, float[] sums) {
        for (int i = from; i < to; i += LANES) {
            int at = Buffers.FIRST + ((i - from) & (SUMS - 1));
            FloatVector value = FloatVector.fromArray(SPECIES, x, i);
            value.fma(value, FloatVector.fromArray(SPECIES, sums, at)).intoArray(sums, at);
        }
    }

    private static float[] interleaved() {
        float[] indexes = new float[2 * LANES];
        for (int lane = 0; lane < LANES; lane++) {
            indexes[2 * lane] = (float) lane;
            indexes[2 * lane + 1] = (float) (LANES + lane);
        }
        return indexes;
    }
}
