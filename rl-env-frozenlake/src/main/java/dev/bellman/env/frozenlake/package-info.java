/** Crossing a grid of slippery ice with holes in it. */
@NullMarked
package dev.bellman.env.frozenlake;

import org.jspecify.annotations.NullMarked;
