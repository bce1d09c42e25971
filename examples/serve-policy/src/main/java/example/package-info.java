/** Serves an exported policy. */
@NullMarked
package example;

import org.jspecify.annotations.NullMarked;
