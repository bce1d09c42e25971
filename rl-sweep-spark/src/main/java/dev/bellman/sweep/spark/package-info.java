/** Internal: runs a sweep's trials on Apache Spark. Trials run in JVMs of their own, so Spark's libraries never meet Bellman's. */
@NullMarked
package dev.bellman.sweep.spark;

import org.jspecify.annotations.NullMarked;
