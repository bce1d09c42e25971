/** A shop that learns when to order. */
@NullMarked
package example.inventory;

import org.jspecify.annotations.NullMarked;
