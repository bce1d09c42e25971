package dev.bellman.backend.cpu;

import java.util.Arrays;

/** A sum that threads compute in shares. Their number follows from the shapes alone, so the order of the sum does too. */
final class PartialSums {
    private static final int MOST = 16;

    private final float[][] sums;
    private final int size;
    private final int chunks;

    /** For a sum of {@code size} elements over so many chunks of a batch. Where there are enough, a share has two or more. */
    PartialSums(Program program, int chunks, int size) {
        this.size = size;
        this.chunks = chunks;
        sums = new float[Integer.highestOneBit(Math.clamp(chunks / 2, Math.min(chunks, 2), MOST))][];
        Arrays.setAll(sums, _ -> program.temporary(size));
    }

    int count() {
        return sums.length;
    }

    int firstChunk(int share) {
        return Program.boundary(share, sums.length, chunks, 1);
    }

    float[] sum(int share) {
        return sums[share];
    }

    /** Adds the step that adds the shares up, and returns the buffer that then has the total. */
    float[] total(Program program) {
        Kernels kernels = program.kernels();
        program.addElements(size, (sums.length - 1) * Elementwise.CYCLES, (from, to) -> {
            for (int share = 1; share < sums.length; share++) {
                kernels.add(sums[share], from, sums[0], from, to - from);
            }
        });
        return sums[0];
    }
}
