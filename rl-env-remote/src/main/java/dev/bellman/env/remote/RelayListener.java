package dev.bellman.env.remote;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The trainer's side of a cluster: the one port, and the connections that {@link Relay}s have offered on it. */
final class RelayListener implements AutoCloseable {
    private static final int MOST_HANDSHAKES = 256;
    private static final int MILLIS_TO_START = 30_000;
    private static final int MILLIS_TO_END = 5_000;

    private final byte[] secret = Handshake.randomBytes();
    private final ServerSocket server;
    private final BlockingQueue<Socket> offered = new LinkedBlockingQueue<>();
    private final Semaphore handshakes = new Semaphore(MOST_HANDSHAKES);

    RelayListener(InetAddress address) throws IOException {
        server = new ServerSocket(0, MOST_HANDSHAKES, address);
        Thread.ofPlatform().daemon().name("bellman-listener").start(this::accept);
    }

    /** What an executor that knows this machine as {@code host} needs to connect. */
    Relay relay(String host) {
        return new Relay(host, server.getLocalPort(), HexFormat.of().formatHex(secret));
    }

    /** A new worker, from the relay that has waited longest, so that they take turns. */
    Optional<Connection> start(Duration patience) throws InterruptedException {
        Socket socket = offered.poll(patience.toMillis(), TimeUnit.MILLISECONDS);
        if (socket == null) {
            return Optional.empty();
        }
        try {
            socket.setSoTimeout(MILLIS_TO_START);
            socket.getOutputStream().write(Handshake.START);
            if (socket.getInputStream().read() == Handshake.START) {
                socket.setSoTimeout(0);
                return Optional.of(new SocketConnection(
                        socket,
                        new Channel(new BufferedInputStream(socket.getInputStream()), socket.getOutputStream())));
            }
        } catch (IOException _) {
            // Its executor has gone since it was offered.
        }
        discard(socket);
        return Optional.empty();
    }

    @Override
    public void close() {
        discard(server);
        offered.forEach(RelayListener::discard);
    }

    private void accept() {
        while (!server.isClosed()) {
            handshakes.acquireUninterruptibly();
            try {
                Socket socket = server.accept();
                Thread.ofVirtual().start(() -> admit(socket));
            } catch (IOException _) {
                handshakes.release();
            }
        }
    }

    private void admit(Socket socket) {
        try {
            Handshake.perform(socket, secret, true);
            offered.add(socket);
            if (server.isClosed()) {
                discard(socket);
            }
        } catch (IOException _) {
            discard(socket);
        } finally {
            handshakes.release();
        }
    }

    private static void discard(Closeable socket) {
        try {
            socket.close();
        } catch (IOException _) {
            // Nothing more is wanted of it.
        }
    }

    private record SocketConnection(Socket socket, Channel channel) implements Connection {
        @Override
        public void kill() {
            discard(socket);
        }

        @Override
        public String awaitEnd() {
            try (socket) {
                socket.setSoTimeout(MILLIS_TO_END);
                socket.shutdownOutput();
                socket.getInputStream().skipNBytes(Channel.MOST_BYTES);
            } catch (IOException _) {
                // The end of its output is what was waited for.
            }
            return "was lost on " + socket.getInetAddress().getHostAddress() + " (see that executor's stderr)";
        }
    }
}
