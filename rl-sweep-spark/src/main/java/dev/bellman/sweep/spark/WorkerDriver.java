package dev.bellman.sweep.spark;

import dev.bellman.env.remote.Relay;
import dev.bellman.env.remote.SparkIsolator;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkFiles;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.VoidFunction;

/** The Spark application of {@code rl train --spark}: it keeps a {@link Relay} running in each slot that Spark grants. */
final class WorkerDriver {
    private static final int PAUSE_MILLIS = 200;

    /** Runs until the trainer is done. Spark starts it again elsewhere if its executor is lost. */
    private record RelayTask(Relay relay, Bundle bundle, List<String> arguments) implements VoidFunction<Integer> {
        @Override
        public void call(Integer slot) throws IOException {
            relay.serve(bundle.process(Path.of(SparkFiles.get(Bundle.NAME)), arguments));
        }
    }

    private WorkerDriver() {}

    /** Takes Bellman's installation, and then pairs of a kind and a value: {@code plugin}, {@code data} or {@code java}. */
    static void run(List<String> args) throws IOException, InterruptedException, ExecutionException {
        Map<String, List<String>> given = new HashMap<>();
        for (int i = 1; i < args.size(); i += 2) {
            given.computeIfAbsent(args.get(i), _ -> new ArrayList<>()).add(args.get(i + 1));
        }
        Map<String, Set<String>> dataFiles = given.getOrDefault("data", List.of()).stream()
                .map(entry -> entry.split("=", 2))
                .collect(Collectors.toMap(entry -> entry[0], entry -> Set.of(entry[1])));
        SparkConf configuration = Driver.configuration("environments")
                // A run may be long, and lose the same slot again and again.
                .setIfMissing("spark.task.maxFailures", "100");
        Path archive = Files.createTempFile("bellman", ".zip");
        archive.toFile().deleteOnExit();
        try (JavaSparkContext spark = new JavaSparkContext(configuration)) {
            Bundle bundle = Bundle.pack(args.getFirst(), given.getOrDefault("plugin", List.of()), dataFiles, archive);
            spark.sc().addArchive(archive.toUri() + "#" + Bundle.NAME);
            String host = spark.getConf().get("spark.driver.host");
            System.out.println(
                    SparkIsolator.ADDRESS + host + " " + spark.getConf().get("spark.driver.bindAddress", host));
            BufferedReader trainer = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            Relay relay = new Relay(host, Integer.parseInt(trainer.readLine()), trainer.readLine());
            Thread end =
                    Thread.ofPlatform().daemon().start(() -> trainer.lines().forEach(_ -> {}));
            fillSlots(spark, new RelayTask(relay, bundle, given.getOrDefault("java", List.of())), end);
        }
    }

    private static void fillSlots(JavaSparkContext spark, RelayTask task, Thread end)
            throws InterruptedException, ExecutionException {
        List<JavaFutureAction<Void>> jobs = new ArrayList<>();
        int filled = 0;
        while (end.isAlive()) {
            int more = spark.defaultParallelism() - filled;
            if (more > 0) {
                jobs.add(spark.parallelize(Collections.nCopies(more, 0), more).foreachAsync(task));
                filled += more;
            }
            for (JavaFutureAction<Void> job : jobs) {
                if (job.isDone()) {
                    job.get();
                }
            }
            end.join(PAUSE_MILLIS);
        }
    }
}
