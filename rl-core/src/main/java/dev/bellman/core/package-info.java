/**
 * The Java API: compose a {@link dev.bellman.core.Pipeline}, train it, and act with its {@link dev.bellman.core.Policy}.
 *
 * <p>What this Javadoc shows is the whole API of {@code rl-core}. Any other public type serves Bellman's own packages and
 * commands, and may change in any release.
 */
@NullMarked
package dev.bellman.core;

import org.jspecify.annotations.NullMarked;
