package dev.bellman.api.backend;

import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Tensor;
import java.util.List;

/**
 * A store of variables, and a compiler of graphs that share them. It knows no calculus and no reinforcement learning.
 *
 * <p>A variable is known by its name, and is all zeros until it is written. One name with two shapes is an
 * {@link IllegalArgumentException}. One thread at a time calls a backend and its routines, and all calls take effect in
 * the order that they were made. Closing it frees its routines too.
 */
public interface NetworkBackend extends AutoCloseable {
    Routine compile(Graph graph);

    /** A copy of the variable's value. */
    Tensor read(Variable variable);

    /** Copies {@code value}, which has the variable's shape, into the store. */
    void write(Variable variable, Tensor value);

    /** Every variable that was compiled, read or written, in the order of their names. */
    List<Variable> variables();

    /** Where graphs run, for people: "cpu (AVX-512, 2 threads)", say. */
    String device();

    /** Whether it computes on processor threads that are not the run's. Environments then do not step while it learns. */
    default boolean hasOwnThreads() {
        return true;
    }

    /** What the user should be told once, such as why this backend is slower than it could be. */
    default List<String> notices() {
        return List.of();
    }

    @Override
    void close();
}
