/** Learning from logs: behaviour cloning and implicit Q-learning. */
@NullMarked
package dev.bellman.algo.offline;

import org.jspecify.annotations.NullMarked;
