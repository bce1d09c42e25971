/** The sets that observations and actions come from. */
@NullMarked
package dev.bellman.api.space;

import org.jspecify.annotations.NullMarked;
