package dev.bellman.backend.cpu;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** The loops of a {@link WinogradTransform}. Each is one loop over all places, since the JIT's set-up for an inner loop costs more than a short run. */
final class VectorWinograd {
    private static final VectorSpecies<Float> SPECIES = VectorKernels.SPECIES;
    private static final int LANES = SPECIES.length();
    private static final float[] ZEROS = Buffers.allocate(LANES);

    private VectorWinograd() {}

    static void spread(WinogradTransform mix, float[] cells, int from, float[] points, int to) {
        int c1 = mix.cellGaps[1];
        int c2 = mix.cellGaps[2];
        int c3 = mix.cellGaps[3];
        int p1 = mix.pointGaps[1];
        int p2 = mix.pointGaps[2];
        int p3 = mix.pointGaps[3];
        FloatVector w00 = FloatVector.broadcast(SPECIES, mix.weights[0][0]);
        FloatVector w02 = FloatVector.broadcast(SPECIES, mix.weights[0][2]);
        FloatVector w10 = FloatVector.broadcast(SPECIES, mix.weights[1][0]);
        FloatVector w11 = FloatVector.broadcast(SPECIES, mix.weights[1][1]);
        FloatVector w12 = FloatVector.broadcast(SPECIES, mix.weights[1][2]);
        FloatVector w21 = FloatVector.broadcast(SPECIES, mix.weights[2][1]);
        FloatVector w31 = FloatVector.broadcast(SPECIES, mix.weights[3][1]);
        FloatVector w32 = FloatVector.broadcast(SPECIES, mix.weights[3][2]);
        FloatVector w33 = FloatVector.broadcast(SPECIES, mix.weights[3][3]);
        for (int place = 0, c = 0, p = 0, end = 0; c < end || place < mix.cells.length; c += LANES, p += LANES) {
            if (c == end) {
                c = from + mix.cells[place];
                p = to + mix.points[place++];
                end = c + mix.length;
            }
            FloatVector x0 = FloatVector.fromArray(SPECIES, cells, c);
            FloatVector x1 = FloatVector.fromArray(SPECIES, cells, c + c1);
            FloatVector x2 = FloatVector.fromArray(SPECIES, cells, c + c2);
            FloatVector x3 = FloatVector.fromArray(SPECIES, cells, c + c3);
            FloatVector even = x2.fma(w12, x0.mul(w10));
            x2.fma(w02, x0.mul(w00)).intoArray(points, p);
            x1.fma(w11, even).intoArray(points, p + p1);
            x1.fma(w21, even).intoArray(points, p + p2);
            x3.fma(w33, x2.fma(w32, x1.mul(w31))).intoArray(points, p + p3);
        }
    }

    /** It stores the cells last to first, so that the first overwrites those that repeat it. */
    static void gather(WinogradTransform mix, float[] points, int from, float[] cells, int to, boolean adds) {
        int c1 = mix.cellGaps[1];
        int c2 = mix.cellGaps[2];
        int c3 = mix.cellGaps[3];
        int p1 = mix.pointGaps[1];
        int p2 = mix.pointGaps[2];
        int p3 = mix.pointGaps[3];
        float[] start = adds ? cells : ZEROS;
        int mask = adds ? -1 : 0;
        int zeros = adds ? 0 : Buffers.FIRST;
        FloatVector w00 = FloatVector.broadcast(SPECIES, mix.weights[0][0]);
        FloatVector w02 = FloatVector.broadcast(SPECIES, mix.weights[0][2]);
        FloatVector w10 = FloatVector.broadcast(SPECIES, mix.weights[1][0]);
        FloatVector w11 = FloatVector.broadcast(SPECIES, mix.weights[1][1]);
        FloatVector w12 = FloatVector.broadcast(SPECIES, mix.weights[1][2]);
        FloatVector w31 = FloatVector.broadcast(SPECIES, mix.weights[3][1]);
        FloatVector w32 = FloatVector.broadcast(SPECIES, mix.weights[3][2]);
        FloatVector w33 = FloatVector.broadcast(SPECIES, mix.weights[3][3]);
        for (int place = 0, c = 0, p = 0, end = 0; c < end || place < mix.cells.length; c += LANES, p += LANES) {
            if (c == end) {
                c = to + mix.cells[place];
                p = from + mix.points[place++];
                end = c + mix.length;
            }
            FloatVector y0 = FloatVector.fromArray(SPECIES, points, p);
            FloatVector y1 = FloatVector.fromArray(SPECIES, points, p + p1);
            FloatVector y2 = FloatVector.fromArray(SPECIES, points, p + p2);
            FloatVector y3 = FloatVector.fromArray(SPECIES, points, p + p3);
            FloatVector x0 = FloatVector.fromArray(SPECIES, start, (c & mask) + zeros);
            FloatVector x1 = FloatVector.fromArray(SPECIES, start, ((c + c1) & mask) + zeros);
            FloatVector x2 = FloatVector.fromArray(SPECIES, start, ((c + c2) & mask) + zeros);
            FloatVector x3 = FloatVector.fromArray(SPECIES, start, ((c + c3) & mask) + zeros);
            FloatVector sum = y1.add(y2);
            y3.fma(w33, x3).intoArray(cells, c + c3);
            y3.fma(w32, sum.fma(w12, y0.fma(w02, x2))).intoArray(cells, c + c2);
            y3.fma(w31, y1.sub(y2).fma(w11, x1)).intoArray(cells, c + c1);
            sum.fma(w10, y0.fma(w00, x0)).intoArray(cells, c);
        }
    }
}
