package dev.bellman.env.remote;

import com.google.common.base.Splitter;
import dev.bellman.api.BellmanException;
import dev.bellman.api.env.Environment;
import dev.bellman.core.plugin.Isolator;
import dev.bellman.store.Failures;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs an environment's copies on Spark's executors. The driver in rl-sweep-spark is another process. It says on its standard output
 * at which address executors reach this machine, is told the port and the secret on its standard input, and ends when that closes.
 */
public final class SparkIsolator implements Isolator, AutoCloseable {
    /** Starts the driver's line that holds the name by which executors know this machine, and the address to listen on. */
    public static final String ADDRESS = "\u0001address ";

    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final int PAUSES_BEFORE_NOTICE = 30;
    private static final int PAUSES_BEFORE_FAILURE = 900;
    private static final int SECONDS_TO_END = 20;

    private record Driver(Process process, RelayListener listener, Path log) {}

    private final List<String> submit;
    private final Path home;
    private final List<Path> plugins;
    private final Consumer<String> notices;
    private @Nullable Driver driver;

    /**
     * Spark is started with the first copy.
     *
     * @param submit the command that starts the driver, up to its arguments
     * @param home the installation of Bellman, which is sent to the executors with the plugins
     */
    public SparkIsolator(List<String> submit, Path home, List<Path> plugins, Consumer<String> notices) {
        this.submit = submit;
        this.home = home;
        this.plugins = plugins;
        this.notices = notices;
    }

    @Override
    public Environment<?, ?> create(Request request) {
        Driver running = driver == null ? start(request.dataFiles().get()) : driver;
        driver = running;
        return JvmIsolator.open(request, () -> connect(running));
    }

    @Override
    public void close() {
        if (driver != null) {
            stop(driver.process());
            driver.listener().close();
        }
    }

    private Driver start(Map<String, Path> dataFiles) {
        List<String> command = new ArrayList<>();
        if (!System.getProperty("os.name").startsWith("Windows")) {
            // Ctrl-C is for the trainer, which still needs its workers until it has written a checkpoint.
            command.addAll(List.of("/bin/sh", "-c", "trap '' INT TERM; exec \"$@\"", "sh"));
        }
        command.addAll(submit);
        command.addAll(List.of("--workers", home.toString()));
        plugins.forEach(plugin -> command.addAll(List.of("plugin", plugin.toString())));
        dataFiles.forEach((variable, file) -> command.addAll(List.of("data", variable + "=" + file.toAbsolutePath())));
        JvmIsolator.workerArguments().forEach(argument -> command.addAll(List.of("java", argument)));
        try {
            Path log = Files.createTempFile("bellman-spark-", ".log");
            notices.accept("Spark's log is " + log);
            ProcessBuilder builder = new ProcessBuilder(command).redirectError(log.toFile());
            builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
            Process process = builder.start();
            try {
                return introduce(process, log);
            } catch (IOException | RuntimeException e) {
                stop(process);
                throw e;
            }
        } catch (IOException e) {
            throw new BellmanException(
                    "Cannot start Spark's driver with " + submit.getFirst() + ": " + Failures.reason(e), e);
        }
    }

    private static Driver introduce(Process process, Path log) throws IOException {
        BufferedReader output = process.inputReader(StandardCharsets.UTF_8);
        String line = output.readLine();
        while (line != null && !line.startsWith(ADDRESS)) {
            line = output.readLine();
        }
        if (line == null) {
            throw failure(log);
        }
        // Spark may be set to log here, and must not fill the pipe.
        Thread.ofPlatform().daemon().start(() -> {
            try {
                output.transferTo(Writer.nullWriter());
            } catch (IOException _) {
                // The driver has ended.
            }
        });
        List<String> names = Splitter.on(' ').splitToList(line.substring(ADDRESS.length()));
        RelayListener listener = new RelayListener(InetAddress.getByName(names.getLast()));
        Relay relay = listener.relay(names.getFirst());
        process.outputWriter(StandardCharsets.UTF_8)
                .append(relay.port() + "\n" + relay.secret() + "\n")
                .flush();
        return new Driver(process, listener, log);
    }

    private Connection connect(Driver running) {
        try {
            for (int pauses = 1; pauses <= PAUSES_BEFORE_FAILURE; pauses++) {
                Optional<Connection> worker = running.listener().start(PAUSE);
                if (worker.isPresent()) {
                    return worker.get();
                }
                if (!running.process().isAlive()) {
                    throw failure(running.log());
                }
                if (pauses == PAUSES_BEFORE_NOTICE) {
                    notices.accept("Waiting for Spark to give the run an executor");
                }
            }
            throw new BellmanException("No executor of Spark's connected for 15 minutes. See " + running.log());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BellmanException("Interrupted while waiting for an executor", e);
        }
    }

    private static BellmanException failure(Path log) {
        String cause;
        try (Stream<String> lines = Files.lines(log, StandardCharsets.ISO_8859_1)) {
            cause = lines.filter(line -> line.matches("(Exception in thread \"main\"|Error:) .*"))
                    .map(line -> ": " + line.replaceFirst("^.*?(Exception|Error): ", ""))
                    .findFirst()
                    .orElse("");
        } catch (IOException _) {
            cause = "";
        }
        return new BellmanException("Spark failed" + cause + ". See " + log);
    }

    private static void stop(Process process) {
        try {
            process.getOutputStream().close();
        } catch (IOException _) {
            // It has ended already.
        }
        process.onExit()
                .completeOnTimeout(process, SECONDS_TO_END, TimeUnit.SECONDS)
                .join()
                .destroyForcibly();
    }
}
