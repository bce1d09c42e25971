package dev.bellman.store.log;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;

/** A protocol buffer, field by field. The protobuf library would make the JVM warn of {@code Unsafe} in every program that stores a run. */
final class ProtoMessage {
    private static final int VARINT = 0;
    private static final int FIXED_64 = 1;
    private static final int DELIMITED = 2;
    private static final int FIXED_32 = 5;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    ProtoMessage whole(int field, long value) {
        varint(field << 3 | VARINT);
        varint(value);
        return this;
    }

    ProtoMessage float64(int field, double value) {
        varint(field << 3 | FIXED_64);
        out.writeBytes(ArrowLog.allocate(Double.BYTES).putDouble(value).array());
        return this;
    }

    ProtoMessage float32(int field, float value) {
        varint(field << 3 | FIXED_32);
        out.writeBytes(ArrowLog.allocate(Float.BYTES).putFloat(value).array());
        return this;
    }

    ProtoMessage text(int field, String value) {
        return delimited(field, value.getBytes(StandardCharsets.UTF_8));
    }

    ProtoMessage message(int field, ProtoMessage value) {
        return delimited(field, value.bytes());
    }

    byte[] bytes() {
        return out.toByteArray();
    }

    private ProtoMessage delimited(int field, byte[] value) {
        varint(field << 3 | DELIMITED);
        varint(value.length);
        out.writeBytes(value);
        return this;
    }

    private void varint(long value) {
        long left = value;
        for (; left >>> 7 != 0; left >>>= 7) {
            out.write((int) left | 0x80);
        }
        out.write((int) left);
    }
}
