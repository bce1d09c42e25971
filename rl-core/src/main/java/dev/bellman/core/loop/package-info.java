/** Internal: the one training loop, and evaluation. */
@NullMarked
package dev.bellman.core.loop;

import org.jspecify.annotations.NullMarked;
