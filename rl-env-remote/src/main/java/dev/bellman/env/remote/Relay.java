package dev.bellman.env.remote;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.net.Socket;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;

/**
 * An executor's side of a cluster: it offers the trainer one connection after another, and for each that is taken starts a worker and
 * passes on its bytes. What it starts is never the trainer's choice. It needs the JDK alone, as it runs in Spark's JVMs.
 *
 * @param secret in hexadecimal
 */
public record Relay(String host, int port, String secret) implements Serializable {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int SECONDS_TO_END = 2;

    /** Serves until the trainer closes a connection that it has not taken, or throws if that cannot be reached. */
    public void serve(ProcessBuilder worker) throws IOException {
        worker.redirectError(ProcessBuilder.Redirect.INHERIT);
        while (true) {
            Socket socket = new Socket(host, port);
            try {
                Handshake.perform(socket, HexFormat.of().parseHex(secret), false);
                if (socket.getInputStream().read() != Handshake.START) {
                    socket.close();
                    return;
                }
                Process process = worker.start();
                Thread.ofPlatform().daemon().start(() -> forward(socket, process));
            } catch (IOException e) {
                socket.close();
                throw e;
            }
        }
    }

    /** Leaves the secret out of logs. */
    @Override
    public String toString() {
        return "Relay to " + host + ":" + port;
    }

    private static void forward(Socket socket, Process process) {
        Thread.ofPlatform().daemon().start(() -> {
            try (socket) {
                socket.getOutputStream().write(Handshake.START);
                copy(process.getInputStream(), socket.getOutputStream());
            } catch (IOException _) {
                // Closing the socket ends the other direction too.
            }
        });
        try (OutputStream input = process.getOutputStream()) {
            copy(socket.getInputStream(), input);
        } catch (IOException _) {
            // One of the two ends has gone.
        }
        process.onExit()
                .completeOnTimeout(process, SECONDS_TO_END, TimeUnit.SECONDS)
                .join();
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
    }

    private static void copy(InputStream from, OutputStream to) throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
            to.write(buffer, 0, count);
            to.flush();
        }
    }
}
