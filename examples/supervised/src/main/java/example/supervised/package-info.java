/** The network library without reinforcement learning. */
@NullMarked
package example.supervised;

import org.jspecify.annotations.NullMarked;
