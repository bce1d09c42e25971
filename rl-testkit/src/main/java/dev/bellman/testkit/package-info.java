/** Contract tests that a plugin inherits, and the reference backend that they compare with. */
@NullMarked
package dev.bellman.testkit;

import org.jspecify.annotations.NullMarked;
