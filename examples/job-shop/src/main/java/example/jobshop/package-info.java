/** A machine that learns which jobs to work on, in a discrete-event model written with SSJ. */
@NullMarked
package example.jobshop;

import org.jspecify.annotations.NullMarked;
