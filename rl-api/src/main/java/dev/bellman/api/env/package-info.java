/** Environments, and the optional interfaces that tell Bellman more about one. */
@NullMarked
package dev.bellman.api.env;

import org.jspecify.annotations.NullMarked;
