package dev.bellman.core.memory;

import dev.bellman.api.State;

/** Masses, one for each slot, under a binary tree of their sums. Node 1 is the root; node i has the children 2i and 2i+1. */
final class SumTree implements AutoCloseable {
    static final int BYTES_PER_SLOT = 2 * Double.BYTES;

    private final int slots;
    private final Column nodes;

    SumTree(int slots) {
        this.slots = slots;
        nodes = new Column(Double.BYTES, 2 * slots);
        nodes.reserve(2 * slots);
        for (int node = 0; node < 2 * slots; node++) {
            nodes.setDouble(node, 0);
        }
    }

    double total() {
        return nodes.getDouble(1);
    }

    double get(int slot) {
        return nodes.getDouble(slots + slot);
    }

    /** Sums are made afresh, not adjusted, so they never drift and depend on the masses alone. */
    void set(int slot, double mass) {
        nodes.setDouble(slots + slot, mass);
        for (int node = (slots + slot) / 2; node > 0; node /= 2) {
            sum(node);
        }
    }

    /** The slot that {@code draw}, from [0, 1), falls on: never one without mass, whatever the rounding. */
    int find(double draw) {
        double left = draw * total();
        int node = 1;
        while (node < slots) {
            node *= 2;
            double mass = nodes.getDouble(node);
            if (left >= mass && nodes.getDouble(node + 1) > 0) {
                left -= mass;
                node++;
            }
        }
        return node - slots;
    }

    /** Passes the masses of the first {@code filled} slots through {@code state}. */
    void sync(State state, int filled) {
        nodes.sync(state, slots, slots + filled);
        if (state.restoring()) {
            for (int node = slots + filled; node < 2 * slots; node++) {
                nodes.setDouble(node, 0);
            }
            for (int node = slots - 1; node > 0; node--) {
                sum(node);
            }
        }
    }

    @Override
    public void close() {
        nodes.close();
    }

    private void sum(int node) {
        nodes.setDouble(node, nodes.getDouble(2 * node) + nodes.getDouble(2 * node + 1));
    }
}
