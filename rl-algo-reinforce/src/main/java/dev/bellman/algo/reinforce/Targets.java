package dev.bellman.algo.reinforce;

/** The advantage of each step in a table, its return less the offset of all values, and an order in which to visit the steps. */
@SuppressWarnings("ArrayRecordComponent") // The components are buffers, compared by identity.
record Targets(float[] advantages, float[] returns, int[] order) {
    static Targets allocate(int capacity) {
        return new Targets(new float[capacity], new float[capacity], new int[capacity]);
    }
}
