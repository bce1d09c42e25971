package dev.bellman.backend.cpu;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A convolution's images: floats in a buffer, or frames that it turns into floats one image at a time, in cache. */
final class Images {
    private final float @Nullable [] floats;
    private final @Nullable ChannelsLast frames;

    Images(float[] floats) {
        this.floats = floats;
        this.frames = null;
    }

    /** Only for a convolution that {@link Convolutions#takesFrames}. */
    Images(ChannelsLast frames) {
        this.floats = null;
        this.frames = frames;
    }

    float[] floats() {
        return Objects.requireNonNull(floats);
    }

    @Nullable
    ChannelsLast frames() {
        return frames;
    }
}
