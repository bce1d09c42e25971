package dev.bellman.backend.cpu;

/** Turns images of bytes into floats with their channels last, in vectors, for the usual layouts of a stack of frames. */
final class Planes {
    private static final int MAX_PLANES = 8;

    /** The pixels that are converted together. */
    private static final int PIXELS = Shuffles.MAX_FLOATS / MAX_PLANES;

    private Planes() {}

    /** Adds the step, if {@code layout} is contiguous or interleaves 2, 4 or 8 planes that are large enough. */
    static boolean add(Program program, Slot source, Layout layout, float scale, float[] target) {
        Layout simple = layout.simplest();
        int last = simple.rank() - 1;
        boolean contiguous = simple.stride(last) == 1;
        int planes = contiguous ? 1 : simple.dim(last);
        int axis = contiguous ? last : last - 1;
        int pixels = simple.dim(axis);
        if (simple.stride(axis) != 1 || pixels < PIXELS || planes > MAX_PLANES || Integer.bitCount(planes) != 1) {
            return false;
        }
        Kernels kernels = program.kernels();
        int[] images = simple.slice(axis, 0, 1).slice(last, 0, 1).offsets(0);
        int gap = simple.stride(last);
        // The last chunk of an image overlaps the one before. Two threads may then write the same values.
        int chunks = Math.ceilDiv(pixels, PIXELS);
        int count = images.length * chunks;
        int parts = program.parts(2 * Elementwise.CYCLES * count * PIXELS * planes, count);
        program.add(parts, (part, scratch) -> {
            byte[] bytes = source.get().bytes();
            int end = Program.boundary(part + 1, parts, count, 1);
            for (int chunk = Program.boundary(part, parts, count, 1); chunk < end; chunk++) {
                int pixel = Math.min(chunk % chunks * PIXELS, pixels - PIXELS);
                int from = images[chunk / chunks] + pixel;
                int to = Buffers.FIRST + (chunk / chunks * pixels + pixel) * planes;
                if (planes == 1) {
                    kernels.convert(bytes, from, scale, target, to, PIXELS);
                    continue;
                }
                for (int plane = 0; plane < planes; plane++) {
                    kernels.convert(
                            bytes, from + plane * gap, scale, scratch.floats, Buffers.FIRST + plane * PIXELS, PIXELS);
                }
                Shuffles.finish(kernels, scratch.floats, planes, planes * PIXELS, target, to, kernels.lanes());
            }
        });
        return true;
    }
}
