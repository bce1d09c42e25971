/** Internal: reads CSV, Parquet and Arrow files row by row, whatever their columns mean. */
@NullMarked
package dev.bellman.core.table;

import org.jspecify.annotations.NullMarked;
