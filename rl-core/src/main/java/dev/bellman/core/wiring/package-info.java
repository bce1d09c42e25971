/** Internal: builds a run's backend, algorithm and learner with Guice. */
@NullMarked
package dev.bellman.core.wiring;

import org.jspecify.annotations.NullMarked;
