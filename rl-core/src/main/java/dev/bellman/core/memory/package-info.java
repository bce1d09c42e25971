/** The built-in replay memories: a ring of n-step transitions off the heap, drawn uniformly or by priority. */
@NullMarked
package dev.bellman.core.memory;

import org.jspecify.annotations.NullMarked;
