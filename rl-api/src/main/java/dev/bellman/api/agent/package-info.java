/** Algorithms, the learners that they make and the policies that they leave. */
@NullMarked
package dev.bellman.api.agent;

import org.jspecify.annotations.NullMarked;
