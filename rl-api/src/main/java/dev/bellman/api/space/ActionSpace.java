package dev.bellman.api.space;

/**
 * A space that can also hold actions.
 *
 * @param <T> the Java type of one action
 */
public sealed interface ActionSpace<T> extends Space<T> permits Discrete, Box {}
