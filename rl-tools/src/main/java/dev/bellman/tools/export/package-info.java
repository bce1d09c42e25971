/** Internal: writes a trained policy as an ONNX file that needs no Bellman to run. */
@NullMarked
package dev.bellman.tools.export;

import org.jspecify.annotations.NullMarked;
