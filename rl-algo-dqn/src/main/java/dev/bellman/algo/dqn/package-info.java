/** Deep Q-networks (Mnih et al., 2015), with double, dueling and n-step targets. */
@NullMarked
package dev.bellman.algo.dqn;

import org.jspecify.annotations.NullMarked;
