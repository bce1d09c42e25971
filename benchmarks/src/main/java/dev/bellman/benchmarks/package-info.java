/** JMH benchmarks, and training through the Java API, for {@code benchmarks/run}. */
@NullMarked
package dev.bellman.benchmarks;

import org.jspecify.annotations.NullMarked;
