/**
 * Neural networks as functions from graph to graph, for any backend.
 *
 * <p>A learner binds its buffers with {@link dev.bellman.nn.Inputs}, states a network with {@link dev.bellman.nn.Trunk} or
 * {@link dev.bellman.nn.Layers}, states a loss, and hands it to an {@link dev.bellman.nn.Optimizer}. From then on it only
 * refills the buffers and steps.
 */
@NullMarked
package dev.bellman.nn;

import org.jspecify.annotations.NullMarked;
