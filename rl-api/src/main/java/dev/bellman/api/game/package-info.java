/** Games: tasks with several agents, which take turns or act at once. */
@NullMarked
package dev.bellman.api.game;

import org.jspecify.annotations.NullMarked;
