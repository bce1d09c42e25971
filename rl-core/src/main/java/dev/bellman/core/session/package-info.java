/** Learning in a loop that the caller owns. Internal. */
@NullMarked
package dev.bellman.core.session;

import org.jspecify.annotations.NullMarked;
