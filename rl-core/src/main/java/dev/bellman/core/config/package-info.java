/** Internal: resolves defaults, presets, files and the command line into the complete description of a run. */
@NullMarked
package dev.bellman.core.config;

import org.jspecify.annotations.NullMarked;
