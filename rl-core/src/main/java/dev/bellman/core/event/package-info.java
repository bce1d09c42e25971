/** A run's events, and their listener. */
@NullMarked
package dev.bellman.core.event;

import org.jspecify.annotations.NullMarked;
