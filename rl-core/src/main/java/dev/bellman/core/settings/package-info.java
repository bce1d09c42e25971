/** Internal, but for {@link dev.bellman.core.settings.Settings}: binds settings from YAML and the command line to records. */
@NullMarked
package dev.bellman.core.settings;

import org.jspecify.annotations.NullMarked;
