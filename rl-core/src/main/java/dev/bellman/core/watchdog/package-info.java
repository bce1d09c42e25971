/** Internal: keeps a process responsive when a plugin hangs or calls {@code System.exit}. */
@NullMarked
package dev.bellman.core.watchdog;

import org.jspecify.annotations.NullMarked;
