package dev.bellman.core.preprocess;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.plugin.Setting;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.preprocess.PreprocessorProvider;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Shape;

/** Offers {@code resize}. */
public final class ResizeProvider implements PreprocessorProvider<ResizeProvider.Options> {
    /** The keys of {@code resize}. */
    public record Options(
            @Setting(value = "84", min = 1, max = 4096, doc = "The new height in pixels.")
            int height,

            @Setting(value = "84", min = 1, max = 4096, doc = "The new width in pixels.")
            int width) {}

    @Override
    public String id() {
        return "resize";
    }

    @Override
    public String description() {
        return "Resize an image, each new pixel the mean of the area that it covers";
    }

    @Override
    public Class<Options> settings() {
        return Options.class;
    }

    @Override
    public Preprocessor<byte[], byte[]> create(Options settings, Space<?> input) {
        if (input instanceof Bytes(Shape shape) && (shape.rank() == 2 || (shape.rank() == 3 && shape.dim(2) <= 4))) {
            return new Resize(shape, settings.height(), settings.width());
        }
        throw new InvalidInputException(
                "resize needs one image of bytes, [height, width] or [height, width, 1 to 4 channels], not " + input);
    }
}
