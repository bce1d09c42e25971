/** Methods that keep a value for every state and action. */
@NullMarked
package dev.bellman.algo.tabular;

import org.jspecify.annotations.NullMarked;
