/** MountainCar, as a plugin. */
@NullMarked
package example.mountaincar;

import org.jspecify.annotations.NullMarked;
