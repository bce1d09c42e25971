/** Replay memories. */
@NullMarked
package dev.bellman.api.memory;

import org.jspecify.annotations.NullMarked;
