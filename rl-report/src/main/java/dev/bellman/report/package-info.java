/** Internal: reports of runs and sweeps, each one HTML file that works offline, and the statistics of a sweep. */
@NullMarked
package dev.bellman.report;

import org.jspecify.annotations.NullMarked;
