/** Acts with a policy from {@code rl export}, on Java 17 and with no dependency. */
@NullMarked
package dev.bellman.runtime;

import org.jspecify.annotations.NullMarked;
