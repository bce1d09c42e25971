/** Balancing a pole on a cart. */
@NullMarked
package dev.bellman.env.cartpole;

import org.jspecify.annotations.NullMarked;
