/** Business tasks with records as observations and actions, each with its metrics and a tuned rule. */
@NullMarked
package dev.bellman.env.operations;

import org.jspecify.annotations.NullMarked;
