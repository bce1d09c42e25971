package dev.bellman.core.store;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/**
 * The checksum of a whole Arrow file, kept as text in its own footer. It is the CRC-32C of all bytes but its own digits,
 * so a file is verified before any of it is parsed.
 */
final class Seal {
    static final String KEY = "bellman.checksum";
    private static final String LABEL = "bellman-crc32c:";
    private static final int DIGITS = 8;

    /** What a footer holds under {@link #KEY} until it is sealed. */
    static final String BLANK = LABEL + "0".repeat(DIGITS);

    /** A file ends with its footer, the footer's length and the six letters "ARROW1". */
    private static final int TRAILER_BYTES = 10;

    private static final int LARGEST_FOOTER = 256 << 20;
    private static final int BUFFER_BYTES = 1 << 18;

    private Seal() {}

    static void apply(FileChannel file) throws IOException {
        long place = locate(file).orElseThrow();
        file.write(ByteBuffer.wrap(digits(file, place)), place);
    }

    static void verify(FileChannel file, Path name) throws IOException {
        long place = locate(file)
                .orElseThrow(() -> new DamagedFileException(name, "it is cut short, or is not a file of Bellman's"));
        if (!Arrays.equals(read(file, place, DIGITS).array(), digits(file, place))) {
            throw new DamagedFileException(name, "its checksum does not match");
        }
    }

    private static OptionalLong locate(FileChannel file) throws IOException {
        long end = file.size() - TRAILER_BYTES;
        int length = end < 0
                ? -1
                : read(file, end, Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN).getInt(0);
        if (length < 0 || length > Math.min(end, LARGEST_FOOTER)) {
            return OptionalLong.empty();
        }
        // A flatbuffer ends each string with a zero byte, which JSON text in the same footer cannot hold.
        Matcher label = Pattern.compile(LABEL + "([0-9a-f]{" + DIGITS + "})\\x00")
                .matcher(new String(read(file, end - length, length).array(), StandardCharsets.ISO_8859_1));
        return label.find() ? OptionalLong.of(end - length + label.start(1)) : OptionalLong.empty();
    }

    private static byte[] digits(FileChannel file, long place) throws IOException {
        CRC32C checksum = new CRC32C();
        try (Arena arena = Arena.ofConfined()) {
            ByteBuffer buffer = arena.allocate(BUFFER_BYTES).asByteBuffer();
            add(checksum, file, 0, place, buffer);
            add(checksum, file, place + DIGITS, file.size(), buffer);
        }
        return HexFormat.of().toHexDigits((int) checksum.getValue()).getBytes(StandardCharsets.US_ASCII);
    }

    private static void add(CRC32C checksum, FileChannel file, long from, long to, ByteBuffer buffer)
            throws IOException {
        for (long position = from; position < to; position += BUFFER_BYTES) {
            checksum.update(fill(file, position, buffer.clear().limit((int) Math.min(BUFFER_BYTES, to - position))));
        }
    }

    private static ByteBuffer read(FileChannel file, long position, int length) throws IOException {
        return fill(file, position, ByteBuffer.allocate(length));
    }

    private static ByteBuffer fill(FileChannel file, long position, ByteBuffer buffer) throws IOException {
        while (buffer.hasRemaining()) {
            if (file.read(buffer, position + buffer.position()) < 0) {
                throw new EOFException("the file shrank while it was read");
            }
        }
        return buffer.flip();
    }
}
