package dev.bellman.sweep.worker;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A JVM that runs trials one after another, and so stays warm. It is a process of its own so that a crash in native code
 * or a plugin costs one trial. When its standard input closes, as it does if this process dies, it checkpoints and ends.
 */
public final class Worker implements AutoCloseable {
    /** Starts the rest of a line that is for the user. Anything unmarked is some library's chatter. */
    public static final String NOTICE = "\u0001notice ";
    /** The trial has finished or failed. */
    public static final String SETTLED = "\u0001settled";

    private static final int ATTEMPTS = 2;
    private static final int LINES_KEPT = 5;

    private final ProcessBuilder builder;
    private final Deque<String> lastLines = new ArrayDeque<>();
    private @Nullable Process process;
    private boolean stopped;

    /**
     * A worker that starts with its first trial.
     *
     * @param jvm the arguments of {@code java} that give it Bellman's flags and class path
     */
    public Worker(List<String> jvm, Path sweep, List<Path> plugins, Map<String, String> environment) {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(jvm);
        command.addAll(List.of("dev.bellman.sweep.WorkerMain", sweep.toString()));
        plugins.forEach(plugin -> command.add(plugin.toString()));
        builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().putAll(environment);
    }

    /**
     * Runs or resumes a trial until it has finished or failed, or {@link #stop} is called.
     *
     * @param threads for a trial whose settings leave them open
     * @return false if it was stopped
     */
    public boolean run(TrialFolder trial, int threads, Consumer<String> notices) throws IOException {
        int status = 0;
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Process running = send(trial.name() + " " + threads);
            if (running == null || awaitSettled(running.inputReader(StandardCharsets.UTF_8), notices)) {
                return running != null;
            }
            status = running.onExit().join().exitValue();
        }
        if (isStopped()) {
            return false;
        }
        trial.fail("Its JVM ended with status " + status + ", twice. " + String.join(" ", lastLines));
        return true;
    }

    /** Has the trial under way checkpoint and return. Any thread may call this. */
    public synchronized void stop() {
        stopped = true;
        if (process != null) {
            write(process, Writer::close);
        }
    }

    @Override
    public synchronized void close() {
        stop();
        if (process != null) {
            process.onExit().join();
        }
    }

    private synchronized boolean isStopped() {
        return stopped;
    }

    private synchronized @Nullable Process send(String request) throws IOException {
        if (stopped) {
            return null;
        }
        if (process == null || !process.isAlive()) {
            process = builder.start();
        }
        write(process, input -> input.append(request).append('\n').flush());
        return process;
    }

    private boolean awaitSettled(BufferedReader output, Consumer<String> notices) throws IOException {
        lastLines.clear();
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.endsWith(SETTLED)) {
                return true;
            }
            if (line.contains(NOTICE)) {
                notices.accept(line.substring(line.indexOf(NOTICE) + NOTICE.length()));
            } else if (!line.isBlank() && !line.startsWith("WARNING: Using incubator")) {
                lastLines.add(line);
            }
            if (lastLines.size() > LINES_KEPT) {
                lastLines.remove();
            }
        }
        return false;
    }

    private interface Message {
        void writeTo(Writer input) throws IOException;
    }

    private static void write(Process process, Message message) {
        try {
            message.writeTo(process.outputWriter(StandardCharsets.UTF_8));
        } catch (IOException _) {
            // It has died, which the end of its output reports.
        }
    }
}
