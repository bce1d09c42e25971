/**
 * Runs graphs in pure Java. A graph becomes a list of steps over buffers that are allocated once.
 *
 * <p>Results are the same bytes for any thread count, vector width and JIT state, because threads and lanes only ever
 * share out the <em>outputs</em> of a step: each sum is a chain in a fixed order. Matrix products are written on the
 * Vector API. Element-wise loops are plain Java with one index for all their arrays, which the JIT vectorizes by itself.
 */
@NullMarked
package dev.bellman.backend.cpu;

import org.jspecify.annotations.NullMarked;
