/** Builds the parts of a run with Guice. */
@NullMarked
package dev.bellman.core.wiring;

import org.jspecify.annotations.NullMarked;
