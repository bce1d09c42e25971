/** Swinging a pendulum up with a weak motor. */
@NullMarked
package dev.bellman.env.pendulum;

import org.jspecify.annotations.NullMarked;
