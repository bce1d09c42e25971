/** Internal: finds providers on the class path and in plugin jars. */
@NullMarked
package dev.bellman.core.plugin;

import org.jspecify.annotations.NullMarked;
