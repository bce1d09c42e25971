/** Internal: writes transitions to Arrow files, and reads them back. */
@NullMarked
package dev.bellman.core.record;

import org.jspecify.annotations.NullMarked;
