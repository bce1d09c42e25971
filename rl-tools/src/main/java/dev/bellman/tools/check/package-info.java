/** Internal: finds the usual mistakes in an environment, for {@code rl check} and for the contract test. */
@NullMarked
package dev.bellman.tools.check;

import org.jspecify.annotations.NullMarked;
