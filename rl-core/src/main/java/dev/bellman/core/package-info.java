/** The Java API: compose a {@link dev.bellman.core.Pipeline}, train it, and act with its {@link dev.bellman.core.Policy}. */
@NullMarked
package dev.bellman.core;

import org.jspecify.annotations.NullMarked;
