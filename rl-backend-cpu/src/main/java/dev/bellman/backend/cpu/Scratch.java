package dev.bellman.backend.cpu;

/** One thread's working space. */
final class Scratch {
    /** The thread's number; 0 is the caller's. */
    final int thread;

    final Tile tile = new Tile();

    /** Takes the tiles that hang over a result's last column. */
    final Matrix edge = Matrix.allocate(Tile.MAX_ROWS, Buffers.OVERHANG);

    /** A block of a product's right operand, packed. */
    final Matrix panel = Matrix.allocate(Tile.MAX_DEPTH, Buffers.OVERHANG);

    /** Room for a transposition's passes, or for partial sums. */
    final float[] floats = Buffers.allocate(2 * Shuffles.MAX_FLOATS);

    Scratch(int thread) {
        this.thread = thread;
    }
}
