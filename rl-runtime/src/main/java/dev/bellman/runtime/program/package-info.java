/** Internal: the stored form of a policy's graph, and the loops that run it. */
@NullMarked
package dev.bellman.runtime.program;

import org.jspecify.annotations.NullMarked;
