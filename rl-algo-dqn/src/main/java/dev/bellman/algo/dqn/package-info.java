/** Deep Q-networks (Mnih et al., 2015), with double, dueling, n-step and quantile targets, and PQN, which needs no replay. */
@NullMarked
package dev.bellman.algo.dqn;

import org.jspecify.annotations.NullMarked;
