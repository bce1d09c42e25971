/** How a plugin names itself and declares its settings. */
@NullMarked
package dev.bellman.api.plugin;

import org.jspecify.annotations.NullMarked;
