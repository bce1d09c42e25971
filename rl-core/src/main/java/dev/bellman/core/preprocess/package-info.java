/** The preprocessors that work on any environment with observations of the right kind. */
@NullMarked
package dev.bellman.core.preprocess;

import org.jspecify.annotations.NullMarked;
