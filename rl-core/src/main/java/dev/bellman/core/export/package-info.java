/** Writes a trained policy as an ONNX file that needs no Bellman to run. */
@NullMarked
package dev.bellman.core.export;

import org.jspecify.annotations.NullMarked;
