package dev.bellman.backend.cpu;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** The innermost loops of a {@link SparseGemm}, over the terms whose bits are set. See {@link VectorTiles} for their form. */
final class VectorRows {
    private static final VectorSpecies<Float> SPECIES = VectorKernels.SPECIES;
    private static final int LANES = SPECIES.length();

    private VectorRows() {}

    /** One row of sixteen vectors. */
    static void wide(Tile tile, int row, int terms) {
        int from = tile.start.at(row);
        int to = tile.result.at(row);
        int aFirst = tile.source.at(row);
        int bFirst = tile.right.at(0);
        int bStride = tile.rightStride;
        float[] start = tile.start.data;
        FloatVector c0 = FloatVector.fromArray(SPECIES, start, from);
        FloatVector c1 = FloatVector.fromArray(SPECIES, start, from + LANES);
        FloatVector c2 = FloatVector.fromArray(SPECIES, start, from + 2 * LANES);
        FloatVector c3 = FloatVector.fromArray(SPECIES, start, from + 3 * LANES);
        FloatVector c4 = FloatVector.fromArray(SPECIES, start, from + 4 * LANES);
        FloatVector c5 = FloatVector.fromArray(SPECIES, start, from + 5 * LANES);
        FloatVector c6 = FloatVector.fromArray(SPECIES, start, from + 6 * LANES);
        FloatVector c7 = FloatVector.fromArray(SPECIES, start, from + 7 * LANES);
        FloatVector c8 = FloatVector.fromArray(SPECIES, start, from + 8 * LANES);
        FloatVector c9 = FloatVector.fromArray(SPECIES, start, from + 9 * LANES);
        FloatVector c10 = FloatVector.fromArray(SPECIES, start, from + 10 * LANES);
        FloatVector c11 = FloatVector.fromArray(SPECIES, start, from + 11 * LANES);
        FloatVector c12 = FloatVector.fromArray(SPECIES, start, from + 12 * LANES);
        FloatVector c13 = FloatVector.fromArray(SPECIES, start, from + 13 * LANES);
        FloatVector c14 = FloatVector.fromArray(SPECIES, start, from + 14 * LANES);
        FloatVector c15 = FloatVector.fromArray(SPECIES, start, from + 15 * LANES);
        float[] a = tile.source.data;
        float[] b = tile.right.data;
        for (int left = terms; left != 0; left &= left - 1) {
            int k = Integer.numberOfTrailingZeros(left);
            int at = (bFirst + k * bStride) & Buffers.INDEX_MASK;
            FloatVector x = FloatVector.broadcast(SPECIES, a[aFirst + k]);
            c0 = x.fma(FloatVector.fromArray(SPECIES, b, at), c0);
            c1 = x.fma(FloatVector.fromArray(SPECIES, b, at + LANES), c1);
            c2 = x.fma(FloatVector.fromArray(SPECIES, b, at + 2 * LANES), c2);
            c3 = x.fma(FloatVector.fromArray(SPECIES, b, at + 3 * LANES), c3);
            c4 = x.fma(FloatVector.fromArray(SPECIES, b, at + 4 * LANES), c4);
            c5 = x.fma(FloatVector.fromArray(SPECIES, b, at + 5 * LANES), c5);
            c6 = x.fma(FloatVector.fromArray(SPECIES, b, at + 6 * LANES), c6);
            c7 = x.fma(FloatVector.fromArray(SPECIES, b, at + 7 * LANES), c7);
            c8 = x.fma(FloatVector.fromArray(SPECIES, b, at + 8 * LANES), c8);
            c9 = x.fma(FloatVector.fromArray(SPECIES, b, at + 9 * LANES), c9);
            c10 = x.fma(FloatVector.fromArray(SPECIES, b, at + 10 * LANES), c10);
            c11 = x.fma(FloatVector.fromArray(SPECIES, b, at + 11 * LANES), c11);
            c12 = x.fma(FloatVector.fromArray(SPECIES, b, at + 12 * LANES), c12);
            c13 = x.fma(FloatVector.fromArray(SPECIES, b, at + 13 * LANES), c13);
            c14 = x.fma(FloatVector.fromArray(SPECIES, b, at + 14 * LANES), c14);
            c15 = x.fma(FloatVector.fromArray(SPECIES, b, at + 15 * LANES), c15);
        }
        float[] c = tile.result.data;
        c0.intoArray(c, to);
        c1.intoArray(c, to + LANES);
        c2.intoArray(c, to + 2 * LANES);
        c3.intoArray(c, to + 3 * LANES);
        c4.intoArray(c, to + 4 * LANES);
        c5.intoArray(c, to + 5 * LANES);
        c6.intoArray(c, to + 6 * LANES);
        c7.intoArray(c, to + 7 * LANES);
        c8.intoArray(c, to + 8 * LANES);
        c9.intoArray(c, to + 9 * LANES);
        c10.intoArray(c, to + 10 * LANES);
        c11.intoArray(c, to + 11 * LANES);
        c12.intoArray(c, to + 12 * LANES);
        c13.intoArray(c, to + 13 * LANES);
        c14.intoArray(c, to + 14 * LANES);
        c15.intoArray(c, to + 15 * LANES);
    }

    /** One row of eight vectors, which fit in 16 registers. */
    static void narrow(Tile tile, int row, int terms) {
        int from = tile.start.at(row);
        int to = tile.result.at(row);
        int aFirst = tile.source.at(row);
        int bFirst = tile.right.at(0);
        int bStride = tile.rightStride;
        float[] start = tile.start.data;
        FloatVector c0 = FloatVector.fromArray(SPECIES, start, from);
        FloatVector c1 = FloatVector.fromArray(SPECIES, start, from + LANES);
        FloatVector c2 = FloatVector.fromArray(SPECIES, start, from + 2 * LANES);
        FloatVector c3 = FloatVector.fromArray(SPECIES, start, from + 3 * LANES);
        FloatVector c4 = FloatVector.fromArray(SPECIES, start, from + 4 * LANES);
        FloatVector c5 = FloatVector.fromArray(SPECIES, start, from + 5 * LANES);
        FloatVector c6 = FloatVector.fromArray(SPECIES, start, from + 6 * LANES);
        FloatVector c7 = FloatVector.fromArray(SPECIES, start, from + 7 * LANES);
        float[] a = tile.source.data;
        float[] b = tile.right.data;
        for (int left = terms; left != 0; left &= left - 1) {
            int k = Integer.numberOfTrailingZeros(left);
            int at = (bFirst + k * bStride) & Buffers.INDEX_MASK;
            FloatVector x = FloatVector.broadcast(SPECIES, a[aFirst + k]);
            c0 = x.fma(FloatVector.fromArray(SPECIES, b, at), c0);
            c1 = x.fma(FloatVector.fromArray(SPECIES, b, at + LANES), c1);
            c2 = x.fma(FloatVector.fromArray(SPECIES, b, at + 2 * LANES), c2);
            c3 = x.fma(FloatVector.fromArray(SPECIES, b, at + 3 * LANES), c3);
            c4 = x.fma(FloatVector.fromArray(SPECIES, b, at + 4 * LANES), c4);
            c5 = x.fma(FloatVector.fromArray(SPECIES, b, at + 5 * LANES), c5);
            c6 = x.fma(FloatVector.fromArray(SPECIES, b, at + 6 * LANES), c6);
            c7 = x.fma(FloatVector.fromArray(SPECIES, b, at + 7 * LANES), c7);
        }
        float[] c = tile.result.data;
        c0.intoArray(c, to);
        c1.intoArray(c, to + LANES);
        c2.intoArray(c, to + 2 * LANES);
        c3.intoArray(c, to + 3 * LANES);
        c4.intoArray(c, to + 4 * LANES);
        c5.intoArray(c, to + 5 * LANES);
        c6.intoArray(c, to + 6 * LANES);
        c7.intoArray(c, to + 7 * LANES);
    }
}
