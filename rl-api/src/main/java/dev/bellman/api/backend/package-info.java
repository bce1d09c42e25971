/** Backends, which run tensor graphs. */
@NullMarked
package dev.bellman.api.backend;

import org.jspecify.annotations.NullMarked;
