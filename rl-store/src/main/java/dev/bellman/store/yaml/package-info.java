/** Internal: settings as YAML text, and as layers of values by dotted key. */
@NullMarked
package dev.bellman.store.yaml;

import org.jspecify.annotations.NullMarked;
