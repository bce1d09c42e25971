package dev.bellman.runtime.program;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.zip.CRC32C;

/**
 * Reads a policy file: {@link #MAGIC}, the format's number, the content, and the CRC-32C of all that. Numbers are little-endian, and
 * a list or a text follows its length. No length is believed beyond the bytes that are left.
 */
public final class Decoder {
    /** What every policy file starts with, in ASCII. */
    public static final String MAGIC = "bellman portable policy\n";
    /** The newest format. Every later release reads the earlier ones. */
    public static final int FORMAT = 1;

    private static final int MOST_BYTES = 256 << 20;
    private static final String TOO_LARGE = "is too large: a policy file may have 256 MB";

    private final ByteBuffer bytes;

    /** Says why a file is not read, in words that follow its name. */
    public static final class Refusal extends IllegalArgumentException {
        public Refusal(String predicate) {
            super(predicate);
        }
    }

    /** Reads a file to its end, and verifies it. */
    public Decoder(InputStream file) throws IOException {
        byte[] head = file.readNBytes(MAGIC.length() + Integer.BYTES);
        if (head.length < MAGIC.length() + Integer.BYTES
                || !new String(head, StandardCharsets.ISO_8859_1).startsWith(MAGIC)) {
            throw new Refusal("is not a portable policy: write one with 'rl export RUN --out FILE.policy'");
        }
        int format = ByteBuffer.wrap(head).order(ByteOrder.LITTLE_ENDIAN).getInt(MAGIC.length());
        if (format > FORMAT) {
            throw new Refusal("has format " + format + ", and this rl-runtime reads formats up to " + FORMAT
                    + ": use a newer rl-runtime");
        }
        // A file knows its size, so only another stream is read as far as the limit.
        if (file.available() > MOST_BYTES) {
            throw new Refusal(TOO_LARGE);
        }
        byte[] rest = file.readNBytes(MOST_BYTES);
        if (file.read() >= 0) {
            throw new Refusal(TOO_LARGE);
        }
        int length = Math.max(0, rest.length - Integer.BYTES);
        CRC32C checksum = new CRC32C();
        checksum.update(head);
        checksum.update(rest, 0, length);
        bytes = ByteBuffer.wrap(rest).order(ByteOrder.LITTLE_ENDIAN);
        if (length == 0 || bytes.getInt(length) != (int) checksum.getValue()) {
            throw new Refusal("is damaged or cut short: its checksum does not match");
        }
        bytes.limit(length);
    }

    /** A number from 0 to {@code most}. */
    public int count(int most) {
        int count = bytes.getInt();
        if (count < 0 || count > most) {
            throw new IllegalArgumentException(count + " is not from 0 to " + most);
        }
        return count;
    }

    /** The length of a list whose elements take at least a byte each. */
    public int length() {
        return count(bytes.remaining());
    }

    public boolean flag() {
        return count(1) == 1;
    }

    public long longValue() {
        return bytes.getLong();
    }

    public double doubleValue() {
        return bytes.getDouble();
    }

    public String text() {
        byte[] text = new byte[length()];
        bytes.get(text);
        return new String(text, StandardCharsets.UTF_8);
    }

    /** The constant that is named next. */
    public <E extends Enum<E>> E choice(E[] constants) {
        String name = text();
        for (E constant : constants) {
            if (constant.name().equals(name)) {
                return constant;
            }
        }
        throw new Refusal("uses " + name + ", which this rl-runtime does not know: use a newer rl-runtime");
    }

    /** A list of at most so many numbers, none of them negative. */
    public int[] ints(int most) {
        int[] values = new int[count(most)];
        for (int i = 0; i < values.length; i++) {
            values[i] = count(Integer.MAX_VALUE);
        }
        return values;
    }

    /** So many floats, with no length before them. */
    public float[] floats(int count) {
        Objects.checkFromIndexSize(0, count, bytes.remaining() / Float.BYTES);
        float[] values = new float[count];
        bytes.asFloatBuffer().get(values);
        bytes.position(bytes.position() + count * Float.BYTES);
        return values;
    }
}
