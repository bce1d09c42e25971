package dev.bellman.sweep.spark;

import dev.bellman.sweep.worker.Job;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/** The Spark application. It takes the arguments of {@code rl sweep}, or {@code --job FILE} when that command starts it, or {@code --workers} when {@code rl train} does. */
public final class Driver {
    private Driver() {}

    public static void main(String[] args)
            throws IOException, InterruptedException, URISyntaxException, ExecutionException {
        if (args.length > 0 && args[0].equals("--workers")) {
            WorkerDriver.run(List.of(args).subList(1, args.length));
        } else if (args.length == 2 && args[0].equals("--job")) {
            run(Job.read(Path.of(args[1])));
        } else {
            System.exit(runBesideCommand(args));
        }
    }

    /** Has {@code rl sweep} check the file, show the progress and write the results, and returns its exit status. */
    private static int runBesideCommand(String[] args) throws IOException, InterruptedException, URISyntaxException {
        Path rl = Path.of(Driver.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .resolveSibling("../bin/rl")
                .normalize();
        if (!Files.isExecutable(rl)) {
            System.err.println("There is no " + rl
                    + ". Submit spark/rl-sweep-spark.jar from where Bellman is installed, in client mode.");
            return 2;
        }
        Path folder = Files.createTempDirectory("bellman");
        Path job = folder.resolve("job");
        Process command = new ProcessBuilder(
                        Stream.concat(Stream.of(rl.toString(), "sweep", "--hand-over", job.toString()), Stream.of(args))
                                .toList())
                .inheritIO()
                .redirectInput(ProcessBuilder.Redirect.PIPE)
                .start();
        try {
            while (!Files.exists(job)) {
                if (command.waitFor(50, TimeUnit.MILLISECONDS)) {
                    return command.exitValue();
                }
            }
            run(Job.read(job));
        } finally {
            command.getOutputStream().close();
            command.waitFor();
            Files.deleteIfExists(job);
            Files.delete(folder);
        }
        return command.exitValue();
    }

    static SparkConf configuration(String name) {
        SparkConf configuration = new SparkConf()
                .setAppName("Bellman: " + name)
                // Two attempts at a trial could only wait for each other's lock.
                .set("spark.speculation", "false")
                // Spark's page lets anyone who reaches it kill the application.
                .setIfMissing("spark.ui.enabled", "false");
        if (configuration.get("spark.master").startsWith("local")) {
            // No other machine takes part, so none should be able to connect.
            configuration.setIfMissing("spark.driver.host", "127.0.0.1");
        }
        return configuration;
    }

    private static void run(Job job) throws IOException {
        if (job.trials().isEmpty()) {
            return;
        }
        SparkConf configuration =
                configuration(String.valueOf(Path.of(job.sweep()).getFileName()));
        Path archive = Files.createTempFile("bellman", ".zip");
        try (JavaSparkContext spark = new JavaSparkContext(configuration)) {
            Bundle bundle = Bundle.pack(job.home(), job.plugins(), job.dataFiles(), archive);
            spark.sc().addArchive(archive.toUri() + "#" + Bundle.NAME);
            spark.parallelize(job.trials(), job.trials().size()).foreach(new TrialTask(job.sweep(), bundle));
        } finally {
            Files.delete(archive);
        }
    }
}
