package dev.bellman.env.remote;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** A worker on this machine, reached through its standard input and output. What it prints goes to our standard error. */
final class ProcessConnection implements Connection {
    private static final Duration TIME_TO_END = Duration.ofSeconds(5);
    private static final int LONGEST_QUOTE = 300;

    private final Process process;
    private final Channel channel;
    private final Thread printer;
    private volatile String lastLine = "";

    ProcessConnection(ProcessBuilder builder) throws IOException {
        process = builder.start();
        channel = new Channel(process.getInputStream(), process.getOutputStream());
        printer = Thread.ofPlatform().daemon().name("bellman-worker-output").start(this::print);
    }

    @Override
    public Channel channel() {
        return channel;
    }

    @Override
    public void kill() {
        List<ProcessHandle> descendants = process.descendants().toList();
        // The handle, unlike the process, does not wait for a thread that is writing to it.
        process.toHandle().destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    @Override
    public String awaitEnd() {
        if (!Uninterruptibles.awaitUninterruptibly(ended(), TIME_TO_END)) {
            kill();
        }
        int status = process.onExit().join().exitValue();
        Uninterruptibles.joinUninterruptibly(printer, Duration.ofMillis(200));
        process.destroy();
        return "ended with status " + status + (lastLine.isEmpty() ? "" : ", and its last words were: " + lastLine);
    }

    private CountDownLatch ended() {
        CountDownLatch ended = new CountDownLatch(1);
        var _ = process.onExit().thenRun(ended::countDown);
        return ended;
    }

    private void print() {
        try (BufferedReader lines = process.errorReader()) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (!line.startsWith("WARNING: Using incubator")) {
                    System.err.println(line);
                    lastLine = line.isBlank() ? lastLine : Ascii.truncate(line.strip(), LONGEST_QUOTE, "...");
                }
            }
        } catch (IOException _) {
            // The worker has ended.
        }
    }
}
