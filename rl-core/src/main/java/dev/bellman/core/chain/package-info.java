/** Internal: runs preprocessors one after another. */
@NullMarked
package dev.bellman.core.chain;

import org.jspecify.annotations.NullMarked;
