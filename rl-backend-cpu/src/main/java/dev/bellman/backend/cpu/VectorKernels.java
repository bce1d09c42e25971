package dev.bellman.backend.cpu;

import java.util.Optional;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The kernels on the Vector API, which only this class, its helpers and {@link UnfusedKernels} use. */
final class VectorKernels implements Kernels {
    static final VectorSpecies<Float> SPECIES =
            FloatVector.SPECIES_PREFERRED.length() > 16 ? FloatVector.SPECIES_512 : FloatVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length();
    private static final VectorSpecies<Byte> BYTES = LANES == 16 ? ByteVector.SPECIES_128 : ByteVector.SPECIES_64;
    private static final VectorSpecies<Integer> INTEGERS = SPECIES.withLanes(int.class);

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
        return MANY_REGISTERS ? MOST_ROWS : 6;
    }

    @Override
    public void wide(Tile tile, int row) {
        VectorTiles.wide(tile, row);
    }

    @Override
    public void narrow(Tile tile, int row) {
        if (MANY_REGISTERS) {
            VectorTiles.narrowAndTall(tile, row);
        } else {
            VectorTiles.narrowAndShort(tile, row);
        }
    }

    @Override
    public int sparseColumns() {
        return (MANY_REGISTERS ? 16 : 8) * LANES;
    }

    @Override
    public void sparse(Tile tile, int row) {
        int first = tile.source.at(row);
        long nonZero = 0;
        for (int k = 0; k < SPARSE_DEPTH; k += LANES) {
            nonZero |= FloatVector.fromArray(SPECIES, tile.source.data, first + k)
                            .compare(VectorOperators.NE, 0f)
                            .toLong()
                    << k;
        }
        int terms = (int) (nonZero & ((1L << tile.depth) - 1));
        if (MANY_REGISTERS) {
            VectorRows.wide(tile, row, terms);
        } else {
            VectorRows.narrow(tile, row, terms);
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
        FloatVector low = FloatVector.fromArray(SPECIES, INTERLEAVED, 0);
        FloatVector high = FloatVector.fromArray(SPECIES, INTERLEAVED, LANES);
        for (int in = from, out = to, end = from + pairs * sourceStep; in < end; in += sourceStep, out += targetStep) {
            FloatVector first = FloatVector.fromArray(SPECIES, source, in);
            FloatVector second = FloatVector.fromArray(SPECIES, source, in + sourceGap);
            low.selectFrom(first, second).intoArray(target, out);
            high.selectFrom(first, second).intoArray(target, out + targetGap);
        }
    }

    @Override
    public void pack(
            Tile.Corner source, int rows, int length, int runLength, int runStride, float[] target, int stride) {
        float[] data = source.data;
        for (int row = 0; row < rows; row++) {
            int from = source.at(row);
            int to = Buffers.FIRST + row * stride;
            int end = to + length;
            // One loop for all runs, since the JIT's set-up for an inner loop costs more than a short run does.
            int i = 0;
            do {
                FloatVector.fromArray(SPECIES, data, from + i).intoArray(target, to + i);
                FloatVector.fromArray(SPECIES, data, from + i + LANES).intoArray(target, to + i + LANES);
                i += 2 * LANES;
                if (i >= runLength) {
                    i = 0;
                    from += runStride;
                    to += runLength;
                }
            } while (to < end);
        }
    }

    @Override
    public void convert(byte[] source, int from, float scale, float[] target, int to, int count) {
        int i = 0;
        // With four lanes, the shortest vector of bytes reaches past those that it converts.
        for (; i + BYTES.length() <= count; i += LANES) {
            IntVector signed = (IntVector)
                    ByteVector.fromArray(BYTES, source, from + i).convertShape(VectorOperators.B2I, INTEGERS, 0);
            ((FloatVector) signed.and(0xFF).convert(VectorOperators.I2F, 0))
                    .mul(scale)
                    .intoArray(target, to + i);
        }
        Copies.bytes(source, from + i, 1, scale, target, to + i, 1, count - i);
    }

    @Override
    public void spread(WinogradTransform mix, float[] cells, int from, float[] points, int to) {
        VectorWinograd.spread(mix, cells, from, points, to);
    }

    @Override
    public void gather(WinogradTransform mix, float[] points, int from, float[] cells, int to, boolean adds) {
        VectorWinograd.gather(mix, points, from, cells, to, adds);
    }

    @Override
    public void add(float[] source, int from, float[] target, int to, int count) {
        if (count < LANES) {
            Copies.sum(source, from, target, to, count);
            return;
        }
        // The last vector may overlap the one before, so it is summed first and stored last.
        int end = count - LANES;
        FloatVector last = FloatVector.fromArray(SPECIES, target, to + end)
                .add(FloatVector.fromArray(SPECIES, source, from + end));
        for (int i = 0; i < end; i += LANES) {
            FloatVector.fromArray(SPECIES, target, to + i)
                    .add(FloatVector.fromArray(SPECIES, source, from + i))
                    .intoArray(target, to + i);
        }
        last.intoArray(target, to + end);
    }

    @Override
    public void addProducts(float[] x, int xFrom, float[] y, int yFrom, int count, float[] sums) {
        for (int i = 0; i < count; i += LANES) {
            int at = Buffers.FIRST + (i & (SUMS - 1));
            FloatVector.fromArray(SPECIES, x, xFrom + i)
                    .fma(FloatVector.fromArray(SPECIES, y, yFrom + i), FloatVector.fromArray(SPECIES, sums, at))
                    .intoArray(sums, at);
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
