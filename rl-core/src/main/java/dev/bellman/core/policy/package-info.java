/** Internal: a policy apart from its learner: storing it, and choosing actions with it. */
@NullMarked
package dev.bellman.core.policy;

import org.jspecify.annotations.NullMarked;
