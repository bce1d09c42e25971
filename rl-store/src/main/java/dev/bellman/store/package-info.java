/** Internal: what a run keeps on disk, written so that a crash loses nothing that was whole. */
@NullMarked
package dev.bellman.store;

import org.jspecify.annotations.NullMarked;
