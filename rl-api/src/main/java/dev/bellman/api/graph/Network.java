package dev.bellman.api.graph;

/** The trunk of a neural network. An algorithm puts its own linear heads on top. */
@FunctionalInterface
public interface Network {
    /**
     * States the features {@code [batch, width]} of a batch of observations. These come as floats: a discrete one as a
     * one-hot row, an image as {@code [batch, height, width, channels]} from 0 to 1, and anything else as a flat row.
     */
    Node features(Parameters parameters, Node observations);
}
