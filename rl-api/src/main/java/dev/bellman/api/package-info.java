/** What every part of Bellman shares: errors, random streams, schedules and saved state. */
@NullMarked
package dev.bellman.api;

import org.jspecify.annotations.NullMarked;
