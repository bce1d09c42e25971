package dev.bellman.report;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Rendered;
import dev.bellman.store.AtomicFile;
import dev.bellman.store.Failures;
import dev.bellman.store.Playback;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Records an episode at the environment's natural pace, up to a limit. */
public final class Video implements Playback.Viewer {
    /** No video is longer, smoother or larger than this. */
    public record Limit(int frames, int framesPerSecond, long bytes) {
        /** For a video that the user asked for. Browsers show no more than 50 frames a second. */
        public static final Limit GENEROUS = new Limit(10_000, 50, 100_000_000);
    }

    private static final int HOLD_CENTISECONDS = 100;

    private final Limit limit;
    private @Nullable Gif gif;
    private long steps;
    private boolean done;
    private boolean whole;

    Video(Limit limit) {
        this.limit = limit;
    }

    /** Records the first of the fresh episodes on which a run's policy is measured. */
    public static Video of(Playback playback, Limit limit) {
        Video video = new Video(limit);
        playback.play(video);
        return video;
    }

    /** Whether it shows the episode to its end. */
    public boolean isWhole() {
        return whole;
    }

    @Override
    public boolean see(Environment<?, ?> environment, boolean last) {
        if (!(environment instanceof Rendered)) {
            throw new InvalidInputException(
                    "This environment cannot draw itself, so there is nothing to show. It would have to implement Rendered.");
        }
        addFrame(environment, last);
        return !done;
    }

    /** Ends the video, which must have started, and writes it as a GIF file. */
    public void write(Path file) {
        AtomicFile.write(
                file,
                channel -> Channels.newOutputStream(channel)
                        .write(Objects.requireNonNull(gif).finish(HOLD_CENTISECONDS)));
    }

    private void addFrame(Environment<?, ?> environment, boolean last) {
        if (done) {
            return;
        }
        Rendered scene = (Rendered) environment;
        int pace = Math.max(1, scene.stepsPerSecond());
        int stride = Math.ceilDiv(pace, limit.framesPerSecond());
        long step = steps++;
        if (step % stride != 0 && !last) {
            return;
        }
        BufferedImage picture = draw(scene);
        try {
            if (gif == null) {
                gif = new Gif(picture.getWidth(), picture.getHeight());
            }
            // Rounding the times, not the delays, keeps the pace exact.
            gif.add(picture, (int) ((step + stride) * 100 / pace - step * 100 / pace));
            whole = last;
            done = last || gif.frames() >= limit.frames() || gif.size() >= limit.bytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static BufferedImage draw(Rendered scene) {
        try {
            return Objects.requireNonNull(scene.render(), "render returned null");
        } catch (RuntimeException | LinkageError e) {
            throw new BellmanException("The environment failed to draw itself: " + Failures.describe(e), e);
        }
    }
}
