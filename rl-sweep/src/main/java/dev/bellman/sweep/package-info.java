/** Internal: trains every combination of some settings on several seeds, on this machine or on a cluster. */
@NullMarked
package dev.bellman.sweep;

import org.jspecify.annotations.NullMarked;
