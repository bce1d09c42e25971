/** Play as files: transitions as Arrow, written and read back, and films as GIF. */
@NullMarked
package dev.bellman.core.record;

import org.jspecify.annotations.NullMarked;
