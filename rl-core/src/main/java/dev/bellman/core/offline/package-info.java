/** Internal: judges a policy from a log alone. */
@NullMarked
package dev.bellman.core.offline;

import org.jspecify.annotations.NullMarked;
