package dev.bellman.backend.cpu;

/** Images of bytes that become floats, times {@code scale}. The layout's axes are image, row, column and then the channels. */
record Frames(Slot slot, Layout layout, float scale) {}
