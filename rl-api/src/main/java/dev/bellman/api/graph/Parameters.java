package dev.bellman.api.graph;

import dev.bellman.api.Rng;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The trainable variables of a network, under a prefix. Asking twice for a name gives the same variable, so a network can
 * be stated for several batch sizes; stating it under another prefix gives a second set, such as a target network.
 */
public final class Parameters {
    /** Makes a variable's first value on the host, so that every backend starts from the same one. */
    @FunctionalInterface
    public interface Initializer {
        Tensor initialize(Shape shape, Rng random);
    }

    private record Entry(Variable variable, Initializer initializer) {}

    private final String prefix;
    private final Map<String, Entry> entries;

    public Parameters(String name) {
        this(name + "/", new LinkedHashMap<>());
    }

    private Parameters(String prefix, Map<String, Entry> entries) {
        this.prefix = prefix;
        this.entries = entries;
    }

    /** The part of these parameters under {@code name}: one layer's, say. */
    public Parameters child(String name) {
        return new Parameters(prefix + name + "/", entries);
    }

    /** The prefix of these variables' names, such as {@code agent/policy/head/}. */
    public String prefix() {
        return prefix;
    }

    /** Declares a variable, or finds the one declared before, and reads it. */
    public Node get(String name, Shape shape, Initializer initializer) {
        Variable variable = entries.computeIfAbsent(
                        prefix + name, key -> new Entry(new Variable(key, shape), initializer))
                .variable();
        if (!variable.shape().equals(shape)) {
            throw new IllegalArgumentException(
                    variable.name() + " has the shape " + variable.shape() + ", not " + shape);
        }
        return variable.read();
    }

    /** The variables declared under this prefix so far, in that order. */
    public List<Variable> variables() {
        return own().map(Entry::variable).toList();
    }

    /** Gives each of those variables its first value. */
    public void initialize(NetworkBackend backend, Rng random) {
        own().forEachOrdered(entry -> backend.write(
                entry.variable(),
                entry.initializer().initialize(entry.variable().shape(), random)));
    }

    private Stream<Entry> own() {
        return entries.values().stream().filter(entry -> entry.variable().name().startsWith(prefix));
    }
}
