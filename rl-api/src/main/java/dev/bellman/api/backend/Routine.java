package dev.bellman.api.backend;

import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Tensor;

/** A compiled graph. Bind each input once, then fill the tensors and run as often as needed. */
public interface Routine {
    /**
     * Makes later runs read {@code input} from {@code tensor}, which must have its type and shape. It is cheap, and a
     * backend never changes the tensor. An input that the graph does not use is ignored.
     */
    void bind(Node input, Tensor tensor);

    /**
     * Computes the outputs and applies the updates. Every read of a variable sees its value from before the call. On return
     * the inputs may be refilled, though the work itself may still be under way on a device.
     *
     * @throws IllegalStateException if an input is not bound
     */
    void run();

    /** The value of one of the graph's outputs in the latest run, waiting for it if need be. The next run overwrites it. */
    Tensor result(Node output);
}
