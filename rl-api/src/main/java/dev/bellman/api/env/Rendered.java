package dev.bellman.api.env;

import java.awt.image.BufferedImage;

/** An environment that can draw itself, for GIFs and reports. */
public interface Rendered {
    /** A new picture of the present state, always of the same size. Drawing changes nothing in the episode. */
    BufferedImage render();

    /** How many steps a second look natural. */
    default int stepsPerSecond() {
        return 30;
    }
}
