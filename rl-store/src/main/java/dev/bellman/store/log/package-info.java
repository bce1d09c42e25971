/** Internal: a run's episodes and metrics, as Arrow files and TensorBoard events that outlive a crash. */
@NullMarked
package dev.bellman.store.log;

import org.jspecify.annotations.NullMarked;
