package dev.bellman.backend.cpu;

import java.util.Optional;

/** Turns images of bytes into floats with their channels last, in vectors, for the usual layouts of a stack of frames. */
final class ChannelsLast {
    private static final int MAX_PLANES = 8;

    /** The pixels that are converted together. */
    private static final int PIXELS = Shuffles.MAX_FLOATS / MAX_PLANES;

    private final Kernels kernels;
    private final Slot source;
    private final float scale;
    private final int planes;
    private final int pixels;
    private final int gap;

    /** Where each stack of planes begins. */
    private final int[] stacks;

    private ChannelsLast(Kernels kernels, Slot source, float scale, Layout layout) {
        this.kernels = kernels;
        this.source = source;
        this.scale = scale;
        int last = layout.rank() - 1;
        planes = layout.dim(last);
        pixels = layout.dim(last - 1);
        gap = layout.stride(last);
        stacks = layout.slice(last - 1, 0, 1).slice(last, 0, 1).offsets(0);
    }

    /** Present if {@code layout} interleaves 2, 4 or 8 planes that are large enough. */
    static Optional<ChannelsLast> of(Kernels kernels, Slot source, Layout layout, float scale) {
        Layout simple = layout.simplest();
        int last = simple.rank() - 1;
        int planes = simple.dim(last);
        boolean suits = simple.stride(last - 1) == 1
                && simple.dim(last - 1) >= PIXELS
                && planes <= MAX_PLANES
                && Integer.bitCount(planes) == 1;
        return suits ? Optional.of(new ChannelsLast(kernels, source, scale, simple)) : Optional.empty();
    }

    /** The floats that one stack gives. */
    int stackSize() {
        return planes * pixels;
    }

    /** Adds the step that converts all stacks. */
    void add(Program program, float[] target) {
        int parts = program.parts(2 * Elementwise.CYCLES * stacks.length * stackSize(), stacks.length);
        program.add(parts, (part, scratch) -> {
            int end = Program.boundary(part + 1, parts, stacks.length, 1);
            for (int stack = Program.boundary(part, parts, stacks.length, 1); stack < end; stack++) {
                convert(stack, target, Buffers.FIRST + stack * stackSize(), scratch);
            }
        });
    }

    /** The last pixels that are converted together overlap those before. */
    void convert(int stack, float[] target, int to, Scratch scratch) {
        byte[] bytes = source.get().bytes();
        for (int i = 0; i < pixels; i += PIXELS) {
            int pixel = Math.min(i, pixels - PIXELS);
            for (int plane = 0; plane < planes; plane++) {
                kernels.convert(
                        bytes,
                        stacks[stack] + pixel + plane * gap,
                        scale,
                        scratch.floats,
                        Buffers.FIRST + plane * PIXELS,
                        PIXELS);
            }
            Shuffles.finish(
                    kernels, scratch.floats, planes, planes * PIXELS, target, to + pixel * planes, kernels.lanes());
        }
    }
}
