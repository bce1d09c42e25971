/** Games that are played from pixels: Atari's on the Arcade Learning Environment, and Paddle. */
@NullMarked
package dev.bellman.env.atari;

import org.jspecify.annotations.NullMarked;
