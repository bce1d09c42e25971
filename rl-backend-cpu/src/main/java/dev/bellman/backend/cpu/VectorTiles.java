package dev.bellman.backend.cpu;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The innermost loops of a product. They are written out, because vectors stay in registers only as local variables of
 * one method. They find their offsets first, since the JIT stops inlining once it has met many vector operations, and
 * store their rows last to first, so that the true last row overwrites any that lie past it.
 */
final class VectorTiles {
    private static final VectorSpecies<Float> SPECIES = VectorKernels.SPECIES;
    private static final int LANES = SPECIES.length();

    private VectorTiles() {}

    /** Four rows of four vectors. */
    static void wide(Tile tile, int row) {
        int last = tile.rows - 1;
        int s0 = tile.start.at(row);
        int s1 = tile.start.at(Math.min(row + 1, last));
        int s2 = tile.start.at(Math.min(row + 2, last));
        int s3 = tile.start.at(Math.min(row + 3, last));
        int r0 = tile.result.at(row);
        int r1 = tile.result.at(Math.min(row + 1, last));
        int r2 = tile.result.at(Math.min(row + 2, last));
        int r3 = tile.result.at(Math.min(row + 3, last));
        float[] start = tile.start.data;
        FloatVector c00 = FloatVector.fromArray(SPECIES, start, s0);
        FloatVector c01 = FloatVector.fromArray(SPECIES, start, s0 + LANES);
        FloatVector c02 = FloatVector.fromArray(SPECIES, start, s0 + 2 * LANES);
        FloatVector c03 = FloatVector.fromArray(SPECIES, start, s0 + 3 * LANES);
        FloatVector c10 = FloatVector.fromArray(SPECIES, start, s1);
        FloatVector c11 = FloatVector.fromArray(SPECIES, start, s1 + LANES);
        FloatVector c12 = FloatVector.fromArray(SPECIES, start, s1 + 2 * LANES);
        FloatVector c13 = FloatVector.fromArray(SPECIES, start, s1 + 3 * LANES);
        FloatVector c20 = FloatVector.fromArray(SPECIES, start, s2);
        FloatVector c21 = FloatVector.fromArray(SPECIES, start, s2 + LANES);
        FloatVector c22 = FloatVector.fromArray(SPECIES, start, s2 + 2 * LANES);
        FloatVector c23 = FloatVector.fromArray(SPECIES, start, s2 + 3 * LANES);
        FloatVector c30 = FloatVector.fromArray(SPECIES, start, s3);
        FloatVector c31 = FloatVector.fromArray(SPECIES, start, s3 + LANES);
        FloatVector c32 = FloatVector.fromArray(SPECIES, start, s3 + 2 * LANES);
        FloatVector c33 = FloatVector.fromArray(SPECIES, start, s3 + 3 * LANES);
        float[] a = tile.left;
        float[] b = tile.right.data;
        int[] bRows = tile.right.rows;
        int bShift = tile.right.shift;
        int aShift = Buffers.FIRST + (tile.leftOffset & Buffers.INDEX_MASK) + row * Tile.STRIDE - tile.right.first;
        for (int k = tile.right.first, end = k + tile.depth; k < end; k++) {
            int at = (bRows[k] + bShift) & Buffers.INDEX_MASK;
            FloatVector b0 = FloatVector.fromArray(SPECIES, b, at);
            FloatVector b1 = FloatVector.fromArray(SPECIES, b, at + LANES);
            FloatVector b2 = FloatVector.fromArray(SPECIES, b, at + 2 * LANES);
            FloatVector b3 = FloatVector.fromArray(SPECIES, b, at + 3 * LANES);
            FloatVector x = FloatVector.broadcast(SPECIES, a[aShift + k]);
            c00 = x.fma(b0, c00);
            c01 = x.fma(b1, c01);
            c02 = x.fma(b2, c02);
            c03 = x.fma(b3, c03);
            x = FloatVector.broadcast(SPECIES, a[aShift + k + Tile.STRIDE]);
            c10 = x.fma(b0, c10);
            c11 = x.fma(b1, c11);
            c12 = x.fma(b2, c12);
            c13 = x.fma(b3, c13);
            x = FloatVector.broadcast(SPECIES, a[aShift + k + 2 * Tile.STRIDE]);
            c20 = x.fma(b0, c20);
            c21 = x.fma(b1, c21);
            c22 = x.fma(b2, c22);
            c23 = x.fma(b3, c23);
            x = FloatVector.broadcast(SPECIES, a[aShift + k + 3 * Tile.STRIDE]);
            c30 = x.fma(b0, c30);
            c31 = x.fma(b1, c31);
            c32 = x.fma(b2, c32);
            c33 = x.fma(b3, c33);
        }
        float[] c = tile.result.data;
        c30.intoArray(c, r3);
        c31.intoArray(c, r3 + LANES);
        c32.intoArray(c, r3 + 2 * LANES);
        c33.intoArray(c, r3 + 3 * LANES);
        c20.intoArray(c, r2);
        c21.intoArray(c, r2 + LANES);
        c22.intoArray(c, r2 + 2 * LANES);
        c23.intoArray(c, r2 + 3 * LANES);
        c10.intoArray(c, r1);
        c11.intoArray(c, r1 + LANES);
        c12.intoArray(c, r1 + 2 * LANES);
        c13.intoArray(c, r1 + 3 * LANES);
        c00.intoArray(c, r0);
        c01.intoArray(c, r0 + LANES);
        c02.intoArray(c, r0 + 2 * LANES);
        c03.intoArray(c, r0 + 3 * LANES);
    }

    /** Eight rows of two vectors. */
    static void narrowAndTall(Tile tile, int row) {
        int last = tile.rows - 1;
        int s0 = tile.start.at(row);
        int s1 = tile.start.at(Math.min(row + 1, last));
        int s2 = tile.start.at(Math.min(row + 2, last));
        int s3 = tile.start.at(Math.min(row + 3, last));
        int s4 = tile.start.at(Math.min(row + 4, last));
        int s5 = tile.start.at(Math.min(row + 5, last));
        int s6 = tile.start.at(Math.min(row + 6, last));
        int s7 = tile.start.at(Math.min(row + 7, last));
        int r0 = tile.result.at(row);
        int r1 = tile.result.at(Math.min(row + 1, last));
        int r2 = tile.result.at(Math.min(row + 2, last));
        int r3 = tile.result.at(Math.min(row + 3, last));
        int r4 = tile.result.at(Math.min(row + 4, last));
        int r5 = tile.result.at(Math.min(row + 5, last));
        int r6 = tile.result.at(Math.min(row + 6, last));
        int r7 = tile.result.at(Math.min(row + 7, last));
        float[] start = tile.start.data;
        FloatVector c00 = FloatVector.fromArray(SPECIES, start, s0);
        FloatVector c01 = FloatVector.fromArray(SPECIES, start, s0 + LANES);
        FloatVector c10 = FloatVector.fromArray(SPECIES, start, s1);
        FloatVector c11 = FloatVector.fromArray(SPECIES, start, s1 + LANES);
        FloatVector c20 = FloatVector.fromArray(SPECIES, start, s2);
        FloatVector c21 = FloatVector.fromArray(SPECIES, start, s2 + LANES);
        FloatVector c30 = FloatVector.fromArray(SPECIES, start, s3);
        FloatVector c31 = FloatVector.fromArray(SPECIES, start, s3 + LANES);
        FloatVector c40 = FloatVector.fromArray(SPECIES, start, s4);
        FloatVector c41 = FloatVector.fromArray(SPECIES, start, s4 + LANES);
        FloatVector c50 = FloatVector.fromArray(SPECIES, start, s5);
        FloatVector c51 = FloatVector.fromArray(SPECIES, start, s5 + LANES);
        FloatVector c60 = FloatVector.fromArray(SPECIES, start, s6);
        FloatVector c61 = FloatVector.fromArray(SPECIES, start, s6 + LANES);
        FloatVector c70 = FloatVector.fromArray(SPECIES, start, s7);
        FloatVector c71 = FloatVector.fromArray(SPECIES, start, s7 + LANES);
        float[] a = tile.left;
        float[] b = tile.right.data;
        int[] bRows = tile.right.rows;
        int bShift = tile.right.shift;
        int aShift = Buffers.FIRST + (tile.leftOffset & Buffers.INDEX_MASK) + row * Tile.STRIDE - tile.right.first;
        for (int k = tile.right.first, end = k + tile.depth; k < end; k++) {
            int at = (bRows[k] + bShift) & Buffers.INDEX_MASK;
            FloatVector b0 = FloatVector.fromArray(SPECIES, b, at);
            FloatVector b1 = FloatVector.fromArray(SPECIES, b, at + LANES);
            FloatVector x = FloatVector.broadcast(SPECIES, a[aShift + k]);
            c00 = x.fma(b0, c00);
            c01 = x.fma(b1, c01);
            x = FloatVector.broadcast(SPECIES, a[aShift + k + Tile.STRIDE]);
            c10 = x.fma(b0, c10);
            c11 = x.fma(b1, c11);
            x = FloatVector.broadcast(SPECIES, a[aShift + k + 2 * Tile.STRIDE]);
            c20 = x.fma(b0, c20);
            c21 = x.fma(b1, c21);
            x = FloatVector.broadcast(SPECIES, a[aShift + k + 3 * Tile.STRIDE]);
            c30 = x.fma(b0, c30);
            c31 = x.fma(b1, c31);
            x = FloatVector.broadcast(SPECIES, a[aShift + k + 4 * Tile.STRIDE]);
            c40 = x.fma(b0, c40);
            c41 = x.fma(b1, c41);
            x = FloatVector.broadcast(SPECIES, a[aShift + k + 5 * Tile.STRIDE]);
            c50 = x.fma(b0, c50);
            c51 = x.fma(b1, c51);
            x = FloatVector.broadcast(SPECIES, a[aShift + k + 6 * Tile.STRIDE]);
            c60 = x.fma(b0, c60);
            c61 = x.fma(b1, c61);
            x = FloatVector.broadcast(SPECIES, a[aShift + k + 7 * Tile.STRIDE]);
            c70 = x.fma(b0, c70);
            c71 = x.fma(b1, c71);
        }
        float[] c = tile.result.data;
        c70.intoArray(c, r7);
        c71.intoArray(c, r7 + LANES);
        c60.intoArray(c, r6);
        c61.intoArray(c, r6 + LANES);
        c50.intoArray(c, r5);
        c51.intoArray(c, r5 + LANES);
        c40.intoArray(c, r4);
        c41.intoArray(c, r4 + LANES);
        c30.intoArray(c, r3);
        c31.intoArray(c, r3 + LANES);
        c20.intoArray(c, r2);
        c21.intoArray(c, r2 + LANES);
        c10.intoArray(c, r1);
        c11.intoArray(c, r1 + LANES);
        c00.intoArray(c, r0);
        c01.intoArray(c, r0 + LANES);
    }

    /**
     * Six rows of two vectors, which fit in 16 registers. So that the bounds checks fit too, it finds the result's offsets
     * after the loop and loads the higher vector first, which is a fifth faster.
     */
    static void narrowAndShort(Tile tile, int row) {
        int last = tile.rows - 1;
        int s0 = tile.start.at(row);
        int s1 = tile.start.at(Math.min(row + 1, last));
        int s2 = tile.start.at(Math.min(row + 2, last));
        int s3 = tile.start.at(Math.min(row + 3, last));
        int s4 = tile.start.at(Math.min(row + 4, last));
        int s5 = tile.start.at(Math.min(row + 5, last));
        float[] start = tile.start.data;
        FloatVector c00 = FloatVector.fromArray(SPECIES, start, s0);
        FloatVector c01 = FloatVector.fromArray(SPECIES, start, s0 + LANES);
        FloatVector c10 = FloatVector.fromArray(SPECIES, start, s1);
        FloatVector c11 = FloatVector.fromArray(SPECIES, start, s1 + LANES);
        FloatVector c20 = FloatVector.fromArray(SPECIES, start, s2);
        FloatVector c21 = FloatVector.fromArray(SPECIES, start, s2 + LANES);
        FloatVector c30 = FloatVector.fromArray(SPECIES, start, s3);
        FloatVector c31 = FloatVector.fromArray(SPECIES, start, s3 + LANES);
        FloatVector c40 = FloatVector.fromArray(SPECIES, start, s4);
        FloatVector c41 = FloatVector.fromArray(SPECIES, start, s4 + LANES);
        FloatVector c50 = FloatVector.fromArray(SPECIES, start, s5);
        FloatVector c51 = FloatVector.fromArray(SPECIES, start, s5 + LANES);
        float[] a = tile.left;
        float[] b = tile.right.data;
        int[] bRows = tile.right.rows;
        int bShift = tile.right.shift;
        int aShift = Buffers.FIRST + (tile.leftOffset & Buffers.INDEX_MASK) + row * Tile.STRIDE - tile.right.first;
        for (int k = tile.right.first, end = k + tile.depth; k < end; k++) {
            int at = (bRows[k] + bShift) & Buffers.INDEX_MASK;
            FloatVector b1 = FloatVector.fromArray(SPECIES, b, at + LANES);
            FloatVector b0 = FloatVector.fromArray(SPECIES, b, at);
            FloatVector x = FloatVector.broadcast(SPECIES, a[aShift + k]);
            c00 = x.fma(b0, c00);
            c01 = x.fma(b1, c01);
            x = FloatVector.broadcast(SPECIES, a[aShift + k + Tile.STRIDE]);
            c10 = x.fma(b0, c10);
            c11 = x.fma(b1, c11);
            x = FloatVector.broadcast(SPECIES, a[aShift + k + 2 * Tile.STRIDE]);
            c20 = x.fma(b0, c20);
            c21 = x.fma(b1, c21);
            x = FloatVector.broadcast(SPECIES, a[aShift + k + 3 * Tile.STRIDE]);
            c30 = x.fma(b0, c30);
            c31 = x.fma(b1, c31);
            x = FloatVector.broadcast(SPECIES, a[aShift + k + 4 * Tile.STRIDE]);
            c40 = x.fma(b0, c40);
            c41 = x.fma(b1, c41);
            x = FloatVector.broadcast(SPECIES, a[aShift + k + 5 * Tile.STRIDE]);
            c50 = x.fma(b0, c50);
            c51 = x.fma(b1, c51);
        }
        int r0 = tile.result.at(row);
        int r1 = tile.result.at(Math.min(row + 1, last));
        int r2 = tile.result.at(Math.min(row + 2, last));
        int r3 = tile.result.at(Math.min(row + 3, last));
        int r4 = tile.result.at(Math.min(row + 4, last));
        int r5 = tile.result.at(Math.min(row + 5, last));
        float[] c = tile.result.data;
        c50.intoArray(c, r5);
        c51.intoArray(c, r5 + LANES);
        c40.intoArray(c, r4);
        c41.intoArray(c, r4 + LANES);
        c30.intoArray(c, r3);
        c31.intoArray(c, r3 + LANES);
        c20.intoArray(c, r2);
        c21.intoArray(c, r2 + LANES);
        c10.intoArray(c, r1);
        c11.intoArray(c, r1 + LANES);
        c00.intoArray(c, r0);
        c01.intoArray(c, r0 + LANES);
    }
}
