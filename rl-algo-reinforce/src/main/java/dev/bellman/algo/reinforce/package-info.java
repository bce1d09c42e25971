/** Policy gradients: REINFORCE, A2C and PPO, which differ only in what they collect and how often they learn from it. */
@NullMarked
package dev.bellman.algo.reinforce;

import org.jspecify.annotations.NullMarked;
