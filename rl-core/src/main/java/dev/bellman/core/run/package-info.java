/** Internal: a run from start to finish: training, and the folder that it fills. */
@NullMarked
package dev.bellman.core.run;

import org.jspecify.annotations.NullMarked;
