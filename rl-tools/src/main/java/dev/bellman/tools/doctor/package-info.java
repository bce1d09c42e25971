/** Internal: checks that a backend learns as another does. */
@NullMarked
package dev.bellman.tools.doctor;

import org.jspecify.annotations.NullMarked;
