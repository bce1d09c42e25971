/** Games: who plays each agent, the pool of earlier policies, and exploitability. */
@NullMarked
package dev.bellman.core.game;

import org.jspecify.annotations.NullMarked;
