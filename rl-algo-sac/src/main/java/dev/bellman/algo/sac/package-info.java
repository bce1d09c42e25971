/** Soft actor-critic, which learns continuous actions from replayed experience. */
@NullMarked
package dev.bellman.algo.sac;

import org.jspecify.annotations.NullMarked;
