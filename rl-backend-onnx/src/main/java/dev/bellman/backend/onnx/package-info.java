/** Lowers tensor graphs to ONNX, and runs them on ONNX Runtime's CUDA or CPU provider or writes them as files. */
@NullMarked
package dev.bellman.backend.onnx;

import org.jspecify.annotations.NullMarked;
