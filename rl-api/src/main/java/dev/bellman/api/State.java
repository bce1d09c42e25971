package dev.bellman.api;

import dev.bellman.api.tensor.Tensor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;

/**
 * A checkpoint that is being saved or restored: a tree of named numbers and blocks of memory.
 *
 * <p>Names are part of the stored format. Blocks are not copied when they are saved, so they must stay unchanged until
 * the outermost {@link Stateful#sync} has returned. For data of varying length, sync the length first.
 */
public interface State {
    /** The version of everything that a run stores. */
    int FORMAT = 2;

    /** Whether values flow from the checkpoint into the caller. */
    boolean restoring();

    /** The format in which the state was stored, so that a part can migrate an earlier one. */
    default int format() {
        return FORMAT;
    }

    /** Whether a number, block or branch of this name can be synced: always when saving, and when restoring if it was stored. */
    default boolean has(String name) {
        return true;
    }

    /** Saves and returns {@code value}, or returns the stored one. */
    long sync(String name, long value);

    /** Saves the remaining bytes of {@code block}, or overwrites them with the stored ones, which must be as many. Its position stays. */
    void sync(String name, ByteBuffer block);

    /** The branch called {@code name}. */
    State child(String name);

    default int sync(String name, int value) {
        return Math.toIntExact(sync(name, (long) value));
    }

    default boolean sync(String name, boolean value) {
        return sync(name, value ? 1L : 0L) != 0;
    }

    default double sync(String name, double value) {
        return Double.longBitsToDouble(sync(name, Double.doubleToRawLongBits(value)));
    }

    default float sync(String name, float value) {
        return (float) sync(name, (double) value);
    }

    default void sync(String name, byte[] values) {
        sync(name, ByteBuffer.wrap(values));
    }

    default void sync(String name, int[] values) {
        syncCopy(
                        name,
                        values.length,
                        Integer.BYTES,
                        bytes -> bytes.asIntBuffer().put(values))
                .asIntBuffer()
                .get(values);
    }

    default void sync(String name, long[] values) {
        syncCopy(name, values.length, Long.BYTES, bytes -> bytes.asLongBuffer().put(values))
                .asLongBuffer()
                .get(values);
    }

    default void sync(String name, float[] values) {
        syncCopy(
                        name,
                        values.length,
                        Float.BYTES,
                        bytes -> bytes.asFloatBuffer().put(values))
                .asFloatBuffer()
                .get(values);
    }

    default void sync(String name, double[] values) {
        syncCopy(
                        name,
                        values.length,
                        Double.BYTES,
                        bytes -> bytes.asDoubleBuffer().put(values))
                .asDoubleBuffer()
                .get(values);
    }

    default void sync(String name, boolean[] values) {
        byte[] bytes = new byte[values.length];
        for (int i = 0; i < values.length; i++) {
            bytes[i] = (byte) (values[i] ? 1 : 0);
        }
        sync(name, bytes);
        for (int i = 0; i < values.length; i++) {
            values[i] = bytes[i] != 0;
        }
    }

    default void sync(String name, Tensor tensor) {
        switch (tensor.type()) {
            case FLOAT -> sync(name, tensor.floats());
            case INT -> sync(name, tensor.ints());
            case BYTE -> sync(name, tensor.bytes());
        }
    }

    default void sync(String name, Stateful part) {
        part.sync(child(name));
    }

    private ByteBuffer syncCopy(String name, int count, int bytesEach, Consumer<ByteBuffer> fill) {
        ByteBuffer bytes =
                ByteBuffer.allocate(Math.multiplyExact(count, bytesEach)).order(ByteOrder.LITTLE_ENDIAN);
        fill.accept(bytes);
        sync(name, bytes);
        return bytes;
    }
}
