/** Internal: the {@code rl} command. */
@NullMarked
package dev.bellman.cli;

import org.jspecify.annotations.NullMarked;
