package dev.bellman.backend.cpu;

import java.util.Optional;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** The plain kernels with their products on 128-bit vectors, for a processor without FMA. */
final class UnfusedKernels extends ScalarKernels {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_128;
    private static final int LANES = SPECIES.length();

    @Override
    public String name() {
        return "128-bit vectors";
    }

    @Override
    public Optional<String> notice() {
        return Optional.empty();
    }

    /** A row of two vectors is computed twice over, which takes no longer than waiting for its sums. */
    @Override
    void multiply(Tile tile, int row, int width) {
        int half = width - 2 * LANES;
        int from = tile.start.at(row);
        int to = tile.result.at(row);
        int left = Buffers.FIRST + tile.leftOffset + row * Tile.STRIDE;
        float[] b = tile.right.data;
        FloatVector c0 = FloatVector.fromArray(SPECIES, tile.start.data, from);
        FloatVector c1 = FloatVector.fromArray(SPECIES, tile.start.data, from + LANES);
        FloatVector c2 = FloatVector.fromArray(SPECIES, tile.start.data, from + half);
        FloatVector c3 = FloatVector.fromArray(SPECIES, tile.start.data, from + half + LANES);
        for (int k = 0; k < tile.depth; k++) {
            int at = tile.right.at(k);
            FloatVector x = FloatVector.broadcast(SPECIES, tile.left[left + k]);
            c3 = FloatVector.fromArray(SPECIES, b, at + half + LANES).mul(x).add(c3);
            c2 = FloatVector.fromArray(SPECIES, b, at + half).mul(x).add(c2);
            c1 = FloatVector.fromArray(SPECIES, b, at + LANES).mul(x).add(c1);
            c0 = FloatVector.fromArray(SPECIES, b, at).mul(x).add(c0);
        }
        c0.intoArray(tile.result.data, to);
        c1.intoArray(tile.result.data, to + LANES);
        c2.intoArray(tile.result.data, to + half);
        c3.intoArray(tile.result.data, to + half + LANES);
    }

    @Override
    void addMultiple(float x, float[] b, int from, float[] c, int to, int width) {
        for (int j = 0; j < width; j += LANES) {
            FloatVector.fromArray(SPECIES, b, from + j)
                    .mul(x)
                    .add(FloatVector.fromArray(SPECIES, c, to + j))
                    .intoArray(c, to + j);
        }
    }
}
