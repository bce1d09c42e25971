package dev.bellman.tools.export;

import dev.bellman.runtime.program.Decoder;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/** Writes what {@link Decoder} reads. */
@SuppressWarnings("ByteBufferBackingArray") // Each buffer is allocated here.
public final class Encoder {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    public void count(int value) {
        bytes.writeBytes(buffer(Integer.BYTES).putInt(value).array());
    }

    void flag(boolean value) {
        count(value ? 1 : 0);
    }

    void longValue(long value) {
        bytes.writeBytes(buffer(Long.BYTES).putLong(value).array());
    }

    void doubleValue(double value) {
        longValue(Double.doubleToLongBits(value));
    }

    void text(String value) {
        byte[] encoded = value.getBytes(StandardCharsets.UTF_8);
        count(encoded.length);
        bytes.writeBytes(encoded);
    }

    void choice(Enum<?> constant) {
        text(constant.name());
    }

    void ints(int... values) {
        count(values.length);
        IntStream.of(values).forEach(this::count);
    }

    void floats(int count, IntToDoubleFunction value) {
        ByteBuffer buffer = buffer(Math.multiplyExact(count, Float.BYTES));
        IntStream.range(0, count).forEach(i -> buffer.putFloat((float) value.applyAsDouble(i)));
        bytes.writeBytes(buffer.array());
    }

    void append(Encoder other) {
        bytes.writeBytes(other.bytes.toByteArray());
    }

    /** A whole file with this content. */
    public byte[] file() {
        ByteBuffer file = buffer(Decoder.MAGIC.length() + bytes.size() + 2 * Integer.BYTES)
                .put(Decoder.MAGIC.getBytes(StandardCharsets.US_ASCII))
                .putInt(Decoder.FORMAT)
                .put(bytes.toByteArray());
        CRC32C checksum = new CRC32C();
        checksum.update(file.array(), 0, file.position());
        return file.putInt((int) checksum.getValue()).array();
    }

    private static ByteBuffer buffer(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }
}
