/** Checks that a backend learns as another does. */
@NullMarked
package dev.bellman.core.diagnosis;

import org.jspecify.annotations.NullMarked;
