/** Internal: turns the steps of environments, sessions and recordings into transitions. */
@NullMarked
package dev.bellman.core.collect;

import org.jspecify.annotations.NullMarked;
