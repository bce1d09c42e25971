package dev.bellman.sweep.spark;

import dev.bellman.sweep.worker.TrialFolder;
import dev.bellman.sweep.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.VoidFunction;
import org.apache.spark.resource.ResourceInformation;

/** One trial on an executor. A second attempt finds the first one's checkpoint in the shared folder, and resumes. */
record TrialTask(String sweep, Bundle bundle) implements VoidFunction<String> {
    /** This executor's warm workers, by the GPUs that they see. They end when it does. */
    private static final Map<List<String>, Queue<Worker>> IDLE = new ConcurrentHashMap<>();

    @Override
    public void call(String name) throws IOException {
        TrialFolder trial = new TrialFolder(Path.of(sweep), name);
        if (!Files.exists(trial.settings())) {
            throw new IOException("An executor cannot see " + sweep
                    + ". Choose with --out a folder that every machine has at the same path");
        }
        TaskContext task = TaskContext.get();
        ResourceInformation assigned = task.resourcesJMap().get("gpu");
        List<String> gpus = assigned == null ? List.of() : List.of(assigned.addresses());
        Queue<Worker> idle = IDLE.computeIfAbsent(gpus, _ -> new ConcurrentLinkedQueue<>());
        Worker worker = Objects.requireNonNullElseGet(
                idle.poll(), () -> bundle.worker(Path.of(SparkFiles.get(Bundle.NAME)), trial.sweep(), gpus));
        try {
            worker.run(
                    trial,
                    Math.max(1, task.cpuAmount().intValue()),
                    notice -> System.err.println(name + ": " + notice));
        } finally {
            idle.add(worker);
        }
    }
}
