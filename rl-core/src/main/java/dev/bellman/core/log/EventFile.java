package dev.bellman.core.log;

import com.google.protobuf.CodedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32C;

/** TensorBoard's events: protocol buffers in TFRecord frames. The field numbers are those of event.proto and summary.proto. */
final class EventFile implements Closeable {
    private static final String PREFIX = "events.out.tfevents.";
    private static final String SUFFIX = ".bellman";

    private static final int EVENT_WALL_TIME = 1;
    private static final int EVENT_STEP = 2;
    private static final int EVENT_FILE_VERSION = 3;
    private static final int EVENT_SUMMARY = 5;
    private static final int SUMMARY_VALUE = 1;
    private static final int VALUE_TAG = 1;
    private static final int VALUE_SIMPLE = 2;

    private interface Fields {
        void write(CodedOutputStream out) throws IOException;
    }

    private final FileChannel channel;

    /** Starts the run's events with the first {@code keepBytes} of those that it has. */
    EventFile(Path folder, long keepBytes) throws IOException {
        Optional<Path> old = find(folder);
        // A running TensorBoard does not notice that a file was cut, but does read one with a later name.
        long stamp = System.currentTimeMillis() / 1000;
        while (old.isPresent() && old.get().equals(folder.resolve(PREFIX + stamp + SUFFIX))) {
            stamp++;
        }
        Path path = folder.resolve(PREFIX + stamp + SUFFIX);
        if (old.isPresent()) {
            try (FileChannel cut = FileChannel.open(old.get(), StandardOpenOption.WRITE)) {
                // A file that has lost bytes may end inside a record.
                cut.truncate(cut.size() < keepBytes ? 0 : keepBytes);
            }
            Files.move(old.get(), path);
        }
        channel = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    void append(long step, Map<String, Double> byTag) throws IOException {
        if (channel.size() == 0) {
            event(out -> out.writeString(EVENT_FILE_VERSION, "brain.Event:2"));
        }
        byte[] summary = encode(values -> {
            for (Map.Entry<String, Double> entry : byTag.entrySet()) {
                values.writeByteArray(SUMMARY_VALUE, encode(out -> {
                    out.writeString(VALUE_TAG, entry.getKey());
                    out.writeFloat(VALUE_SIMPLE, entry.getValue().floatValue());
                }));
            }
        });
        event(out -> {
            out.writeInt64(EVENT_STEP, step);
            out.writeByteArray(EVENT_SUMMARY, summary);
        });
    }

    /** Forces the events to disk, and returns the number of bytes that keeps them all. */
    long force() throws IOException {
        channel.force(false);
        return channel.size();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private static Optional<Path> find(Path folder) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, PREFIX + "*" + SUFFIX)) {
            Iterator<Path> found = files.iterator();
            return found.hasNext() ? Optional.of(found.next()) : Optional.empty();
        }
    }

    private void event(Fields fields) throws IOException {
        byte[] event = encode(out -> {
            out.writeDouble(EVENT_WALL_TIME, System.currentTimeMillis() / 1e3);
            fields.write(out);
        });
        byte[] length = ArrowLog.allocate(Long.BYTES).putLong(event.length).array();
        ByteBuffer frame = ArrowLog.allocate(length.length + event.length + 2 * Integer.BYTES);
        frame.put(length)
                .putInt(maskedCrc(length))
                .put(event)
                .putInt(maskedCrc(event))
                .flip();
        while (frame.hasRemaining()) {
            channel.write(frame);
        }
    }

    private static byte[] encode(Fields fields) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        fields.write(out);
        out.flush();
        return bytes.toByteArray();
    }

    private static int maskedCrc(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return Integer.rotateRight((int) crc.getValue(), 15) + 0xa282ead8;
    }
}
