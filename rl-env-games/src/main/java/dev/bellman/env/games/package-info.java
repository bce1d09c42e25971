/** Games for several agents, with their reference opponents. */
@NullMarked
package dev.bellman.env.games;

import org.jspecify.annotations.NullMarked;
