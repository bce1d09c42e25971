/** Environments whose copies live in other processes: Gymnasium's in Python, and any plugin's in worker JVMs. */
@NullMarked
package dev.bellman.env.remote;

import org.jspecify.annotations.NullMarked;
