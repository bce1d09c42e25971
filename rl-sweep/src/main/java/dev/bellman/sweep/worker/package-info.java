/** Internal: hands a sweep's trials to worker JVMs. It needs only the JDK, so that a Spark executor can load it alone. */
@NullMarked
package dev.bellman.sweep.worker;

import org.jspecify.annotations.NullMarked;
