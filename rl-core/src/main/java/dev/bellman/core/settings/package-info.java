/** Reads settings from YAML and the command line, and binds them to records. */
@NullMarked
package dev.bellman.core.settings;

import org.jspecify.annotations.NullMarked;
