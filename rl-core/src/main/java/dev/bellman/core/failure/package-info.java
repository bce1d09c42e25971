/** Turns exceptions into sentences for people. */
@NullMarked
package dev.bellman.core.failure;

import org.jspecify.annotations.NullMarked;
