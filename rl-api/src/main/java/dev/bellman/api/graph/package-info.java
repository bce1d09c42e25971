/** Small static tensor graphs, in which an algorithm states its network, loss and update once for every backend. */
@NullMarked
package dev.bellman.api.graph;

import org.jspecify.annotations.NullMarked;
