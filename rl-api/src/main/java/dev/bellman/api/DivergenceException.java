package dev.bellman.api;

/** Learning produced a number that is not finite. The run stops and keeps its last good policy. */
public final class DivergenceException extends BellmanException {
    public DivergenceException(String message) {
        super(message);
    }

    /** Returns {@code value}, or throws if it is NaN or infinite. {@code name} is a noun, such as "the loss". */
    public static float requireFinite(String name, float value) {
        if (!Float.isFinite(value)) {
            throw new DivergenceException(name + " turned " + value);
        }
        return value;
    }
}
