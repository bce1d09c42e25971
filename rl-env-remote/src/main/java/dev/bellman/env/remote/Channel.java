package dev.bellman.env.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.api.BellmanException;
import dev.bellman.store.Json;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Messages over a pair of streams. Each is its length, its kind and its content, which is JSON or an Arrow record batch. */
final class Channel {
    /** A message's content, which the next one overwrites. */
    record Message(int kind, ByteBuffer content) {
        JsonNode json() throws IOException {
            return Json.parse(StandardCharsets.UTF_8.decode(content).toString());
        }
    }

    static final int JSON = 0;
    static final int RESET = 1;
    static final int STEP = 2;
    static final int RESULT = 3;
    static final int FAILURE = 4;
    static final int PICTURE = 5;

    static final int HEADER_BYTES = 8;
    static final int MOST_BYTES = 256 << 20;

    /** A worker's first words. They end with the version of the protocol. */
    private static final byte[] GREETING = "\u0001bellman worker 1\n".getBytes(StandardCharsets.US_ASCII);

    private static final int MOST_BYTES_BEFORE_GREETING = 1 << 20;

    private final InputStream input;
    private final OutputStream output;
    private ByteBuffer buffer = allocate(1024);

    Channel(InputStream input, OutputStream output) {
        this.input = input;
        this.output = output;
    }

    /** A whole message whose content, from {@link #HEADER_BYTES} on, is still to be written. */
    static ByteBuffer newMessage(int kind, long length) {
        return allocate(HEADER_BYTES + requireSize(length)).putInt((int) length).putInt(kind);
    }

    void greet() throws IOException {
        output.write(GREETING);
        output.flush();
    }

    /** Skips whatever a launcher script or a JVM printed before the worker took its output over. */
    void awaitGreeting() throws IOException {
        int matched = 0;
        for (int count = 0; matched < GREETING.length; count++) {
            int next = input.read();
            if (next < 0 || count > MOST_BYTES_BEFORE_GREETING) {
                throw new EOFException();
            }
            matched = next == GREETING[matched] ? matched + 1 : next == GREETING[0] ? 1 : 0;
        }
    }

    void send(ByteBuffer message) throws IOException {
        output.write(message.array(), message.arrayOffset(), message.capacity());
        output.flush();
    }

    void send(int kind, JsonNode json) throws IOException {
        byte[] text = json.toString().getBytes(StandardCharsets.UTF_8);
        send(newMessage(kind, text.length).put(text));
    }

    Message receive() throws IOException {
        read(HEADER_BYTES);
        int length = requireSize(Integer.toUnsignedLong(buffer.getInt()));
        int kind = buffer.getInt();
        read(length);
        return new Message(kind, buffer);
    }

    private void read(int length) throws IOException {
        if (length > buffer.capacity()) {
            buffer = allocate(length);
        }
        if (input.readNBytes(buffer.clear().limit(length).array(), buffer.arrayOffset(), length) < length) {
            throw new EOFException();
        }
    }

    private static int requireSize(long length) {
        if (length > MOST_BYTES) {
            throw new BellmanException("a worker's message of " + length + " bytes is over the limit of "
                    + (MOST_BYTES >> 20) + " MiB; give each worker fewer copies");
        }
        return (int) length;
    }

    private static ByteBuffer allocate(int length) {
        return ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    }
}
