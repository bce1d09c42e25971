/** What a run tells those who listen to it. */
@NullMarked
package dev.bellman.core.event;

import org.jspecify.annotations.NullMarked;
