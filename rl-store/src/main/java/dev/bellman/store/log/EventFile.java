package dev.bellman.store.log;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** TensorBoard's events: protocol buffers in TFRecord frames. The field numbers are those of event.proto and summary.proto. */
final class EventFile implements Closeable {
    private static final String PREFIX = "events.out.tfevents.";
    private static final String SUFFIX = ".bellman";
    private static final Pattern NAME = Pattern.compile(Pattern.quote(PREFIX) + "(\\d{1,18})" + Pattern.quote(SUFFIX));

    private static final int EVENT_WALL_TIME = 1;
    private static final int EVENT_STEP = 2;
    private static final int EVENT_FILE_VERSION = 3;
    private static final int EVENT_SUMMARY = 5;
    private static final int EVENT_SESSION_LOG = 7;
    private static final int SESSION_STATUS = 1;
    private static final int STATUS_START = 1;
    private static final int SUMMARY_VALUE = 1;
    private static final int VALUE_TAG = 1;
    private static final int VALUE_SIMPLE = 2;

    private final FileChannel channel;

    private final long firstStep;
    private long earlierBytes;

    /**
     * Cuts the run's event files to {@code keepBytes} in all, and goes on in a new one. A running TensorBoard notices no cut,
     * and stalls if its file is renamed or deleted, but it does move on to a file with a later name.
     *
     * @param firstStep from which TensorBoard is to forget what it has read
     */
    EventFile(Path folder, long keepBytes, long firstStep) throws IOException {
        this.firstStep = firstStep;
        long stamp = System.currentTimeMillis() / 1000;
        for (Map.Entry<Long, Path> old : byStamp(folder).entrySet()) {
            stamp = Math.max(stamp, old.getKey() + 1);
            try (FileChannel cut = FileChannel.open(old.getValue(), StandardOpenOption.WRITE)) {
                earlierBytes += cut.truncate(keepBytes - earlierBytes).size();
            }
        }
        channel = FileChannel.open(
                folder.resolve(PREFIX + stamp + SUFFIX), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    void append(long step, Map<String, Double> byTag) throws IOException {
        if (channel.size() == 0) {
            write(event().text(EVENT_FILE_VERSION, "brain.Event:2"));
            write(event().whole(EVENT_STEP, firstStep)
                    .message(EVENT_SESSION_LOG, new ProtoMessage().whole(SESSION_STATUS, STATUS_START)));
        }
        ProtoMessage summary = new ProtoMessage();
        byTag.forEach((tag, value) -> summary.message(
                SUMMARY_VALUE, new ProtoMessage().text(VALUE_TAG, tag).float32(VALUE_SIMPLE, value.floatValue())));
        write(event().whole(EVENT_STEP, step).message(EVENT_SUMMARY, summary));
    }

    /** Forces the events to disk, and returns the number of bytes that keeps them all. */
    long force() throws IOException {
        channel.force(false);
        return earlierBytes + channel.size();
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private static SortedMap<Long, Path> byStamp(Path folder) throws IOException {
        SortedMap<Long, Path> found = new TreeMap<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
                if (name.matches()) {
                    found.put(Long.parseLong(name.group(1)), file);
                }
            }
        }
        return found;
    }

    private static ProtoMessage event() {
        return new ProtoMessage().float64(EVENT_WALL_TIME, System.currentTimeMillis() / 1e3);
    }

    private void write(ProtoMessage message) throws IOException {
        byte[] event = message.bytes();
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

    private static int maskedCrc(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return Integer.rotateRight((int) crc.getValue(), 15) + 0xa282ead8;
    }
}
