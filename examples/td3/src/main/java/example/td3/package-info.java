/** TD3, as a plugin. */
@NullMarked
package example.td3;

import org.jspecify.annotations.NullMarked;
