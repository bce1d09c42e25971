package dev.bellman.sweep;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.store.AtomicFile;
import dev.bellman.store.Failures;
import dev.bellman.store.RunFolder;
import dev.bellman.sweep.worker.Job;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** Hands a sweep's trials to the Spark driver in rl-sweep-spark, which is another process, and watches their folders. */
public final class SparkRunner {
    private final Sweep sweep;
    private final Path home;
    private final Observer observer;
    private final List<Sweep.Pending> pending;

    /** {@code home} is the installation of Bellman, which is sent to the executors. */
    public SparkRunner(Sweep sweep, Path home, Observer observer) {
        this.sweep = sweep;
        this.home = home;
        this.observer = observer;
        this.pending = new ArrayList<>(sweep.prepare());
        observer.progress(sweep.size() - pending.size());
    }

    /** The command that starts the driver, up to its arguments. Throws {@link InvalidInputException} if a part is missing. */
    public static List<String> command(Path home, String master, List<String> configuration) {
        Path driver = home.resolve("spark/rl-sweep-spark.jar");
        String spark = System.getenv().getOrDefault("SPARK_HOME", "");
        Path submit = Path.of(
                spark,
                "bin",
                System.getProperty("os.name").startsWith("Windows") ? "spark-submit.cmd" : "spark-submit");
        if (spark.isEmpty() || !Files.isExecutable(submit)) {
            throw new InvalidInputException("--spark needs Apache Spark 4.3: set SPARK_HOME to its folder"
                    + (spark.isEmpty() ? "" : " (there is no " + submit + ")"));
        }
        if (!Files.exists(driver)) {
            throw new InvalidInputException("--spark needs " + driver + ", which 'mvn package' builds into the zip");
        }
        return Stream.of(
                        Stream.of(submit.toString(), "--master", master, "--deploy-mode", "client"),
                        configuration.stream().flatMap(entry -> Stream.of("--conf", entry)),
                        Stream.of(driver.toString()))
                .flatMap(Function.identity())
                .toList();
    }

    /** Starts the driver with {@code command}, and waits for it. */
    public void submit(List<String> command) {
        if (pending.isEmpty()) {
            return;
        }
        Path job = sweep.folder().resolve(".spark-job");
        Path log = sweep.folder().resolve("spark.log");
        write(job);
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(command.stream(), Stream.of("--job", job.toString()))
                        .toList())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        observer.notice("Spark's log is " + log);
        try {
            Process driver = builder.start();
            observer.follow(driver.onExit(), this::settled, driver::destroy);
            if (driver.exitValue() != 0) {
                throw new BellmanException("Spark failed" + cause(log) + ". See " + log);
            }
        } catch (IOException e) {
            throw new BellmanException("Cannot run " + command.getFirst() + ": " + Failures.reason(e), e);
        }
    }

    /** For a driver that started this process: it waits for the file {@code job}, and closes standard input when it is done. */
    public void handOver(Path job) {
        write(job);
        CompletableFuture<Boolean> end = new CompletableFuture<>();
        Thread.ofPlatform().daemon().start(() -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
                end.complete(true);
            } catch (IOException e) {
                end.completeExceptionally(e);
            }
        });
        observer.follow(end, this::settled, () -> end.complete(false));
    }

    private void write(Path file) {
        Map<String, Set<String>> dataFiles = new TreeMap<>();
        pending.stream()
                .map(trial -> trial.variant().configuration().environmentSpec().choice())
                .distinct()
                .forEach(environment -> environment
                        .make(EnvironmentProvider::dataFiles)
                        .forEach((variable, data) -> dataFiles
                                .computeIfAbsent(variable, _ -> new TreeSet<>())
                                .add(data.toAbsolutePath().toString())));
        Job job = new Job(
                home.toString(),
                sweep.folder().toAbsolutePath().toString(),
                pending.stream().map(trial -> trial.folder().name()).toList(),
                sweep.plugins().stream().map(Path::toString).toList(),
                dataFiles);
        AtomicFile.write(file, channel -> job.write(Channels.newOutputStream(channel)));
    }

    private int settled() {
        pending.removeIf(trial -> Files.exists(new RunFolder(trial.folder().run()).summary())
                || Files.exists(trial.folder().failure()));
        return sweep.size() - pending.size();
    }

    private static String cause(Path log) throws IOException {
        try (Stream<String> lines = Files.lines(log, StandardCharsets.ISO_8859_1)) {
            return lines.filter(line -> line.startsWith("Exception in thread \"main\"") || line.startsWith("Error: "))
                    .map(line -> ": " + line.replaceFirst("^.*?(Exception|Error): ", ""))
                    .findFirst()
                    .orElse("");
        }
    }
}
