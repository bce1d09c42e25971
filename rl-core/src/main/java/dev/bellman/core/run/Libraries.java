package dev.bellman.core.run;

import com.google.inject.Guice;
import dev.bellman.store.StateFile;
import java.awt.image.BufferedImage;
import javax.imageio.ImageIO;

/** Starts the libraries that a stored run needs on another core, since together they take as long as a short run. */
public final class Libraries {
    private Libraries() {}

    /** Returns at once. It is worth calling before settings are read, while the other cores are idle. */
    public static void startEarly() {
        if (Runtime.getRuntime().availableProcessors() > 1) {
            // Whatever fails here fails again where it is needed, and is reported there.
            Thread.ofPlatform()
                    .daemon()
                    .name("bellman-libraries")
                    .uncaughtExceptionHandler((_, _) -> {})
                    .start(Libraries::start);
        }
    }

    @SuppressWarnings("CheckReturnValue") // The calls are made for the classes that they initialise.
    private static void start() {
        Guice.createInjector();
        StateFile.warmUp();
        ImageIO.getImageWritersByFormatName("gif");
        new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB).createGraphics().dispose();
    }
}
