/** Typed, shaped arrays in host memory. */
@NullMarked
package dev.bellman.api.tensor;

import org.jspecify.annotations.NullMarked;
