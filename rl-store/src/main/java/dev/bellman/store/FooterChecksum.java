package dev.bellman.store;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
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
final class FooterChecksum {
    static final String KEY = "bellman.checksum";
    private static final String LABEL = "bellman-crc32c:";
    private static final int DIGITS = 8;

    /** What a footer holds under {@link #KEY} until the checksum is written. */
    static final String BLANK = LABEL + "0".repeat(DIGITS);

    /** A file ends with its footer, the footer's length and the six letters "ARROW1". */
    private static final int TRAILER_BYTES = 10;

    private static final int LARGEST_FOOTER = 256 << 20;
    private static final int BUFFER_BYTES = 1 << 18;

    private FooterChecksum() {}

    /** Sums a file as it is written, since reading a large one back would take as long again. */
    static final class Writer implements WritableByteChannel {
        private final FileChannel file;
        private final CRC32C checksum = new CRC32C();
        private long summed;

        Writer(FileChannel file) {
            this.file = file;
        }

        @Override
        public int write(ByteBuffer bytes) throws IOException {
            ByteBuffer written = bytes.slice();
            int count = file.write(bytes);
            // Values come in direct buffers, and metadata from the heap. What follows the last value waits.
            if (written.isDirect()) {
                long start = file.position() - count;
                add(checksum, file, summed, start, ByteBuffer.allocate((int) Math.min(BUFFER_BYTES, start - summed)));
                checksum.update(written.limit(count));
                summed = start + count;
            }
            return count;
        }

        /** Fills in the digits of the finished file. */
        void writeChecksum() throws IOException {
            long place = locate(file).orElseThrow();
            file.write(ByteBuffer.wrap(digits(checksum, file, summed, place)), place);
        }

        @Override
        public boolean isOpen() {
            return file.isOpen();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    static void verify(FileChannel file, Path name) throws IOException {
        long place = locate(file)
                .orElseThrow(() -> new DamagedFileException(name, "it is cut short, or is not a file of Bellman's"));
        if (!Arrays.equals(read(file, place, DIGITS).array(), digits(new CRC32C(), file, 0, place))) {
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

    /** Finishes {@code checksum}, which covers the bytes before {@code from}. */
    private static byte[] digits(CRC32C checksum, FileChannel file, long from, long place) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            ByteBuffer buffer = arena.allocate(BUFFER_BYTES).asByteBuffer();
            add(checksum, file, from, place, buffer);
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

    static ByteBuffer fill(FileChannel file, long position, ByteBuffer buffer) throws IOException {
        while (buffer.hasRemaining()) {
            if (file.read(buffer, position + buffer.position()) < 0) {
                throw new EOFException("the file shrank while it was read");
            }
        }
        return buffer.flip();
    }
}
