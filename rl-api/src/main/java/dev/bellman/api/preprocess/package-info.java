/** What happens to observations and rewards between an environment and an agent. */
@NullMarked
package dev.bellman.api.preprocess;

import org.jspecify.annotations.NullMarked;
