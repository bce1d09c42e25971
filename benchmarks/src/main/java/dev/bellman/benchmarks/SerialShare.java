package dev.bellman.benchmarks;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.bellman.core.Pipeline;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordingFile;

/**
 * Samples a whole run, and prints the share of its work that was done outside the thread pool's parallel jobs, and where. Its arguments
 * are a settings file and a new folder for the run.
 */
public final class SerialShare {
    private static final String POOL = "dev.bellman.api.ThreadPool";
    private static final int PLACES = 4;

    private SerialShare() {}

    public static void main(String[] arguments) throws IOException {
        Path samples = Path.of(arguments[1] + ".jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(2));
            recording.enable("jdk.NativeMethodSample").withPeriod(Duration.ofMillis(2));
            recording.start();
            Pipeline.create()
                    .config(Path.of(arguments[0]))
                    .out(Path.of(arguments[1]))
                    .train();
            recording.dump(samples);
        }
        int work = 0;
        Multiset<String> serial = HashMultiset.create();
        for (RecordedEvent sample : RecordingFile.readAllEvents(samples)) {
            List<RecordedFrame> frames = sample.getStackTrace().getFrames().stream()
                    .filter(frame -> owner(frame).startsWith("dev.bellman."))
                    .toList();
            boolean waits = frames.isEmpty() || owner(frames.getFirst()).startsWith(POOL);
            if (!waits) {
                work++;
                if (frames.stream().noneMatch(SerialShare::isParallel)) {
                    serial.add(owner(frames.getFirst()).replaceAll(".*\\.|\\$.*", ""));
                }
            }
        }
        System.out.printf(Locale.ROOT, "%.1f%% serial, most of it in", 100.0 * serial.size() / work);
        for (Multiset.Entry<String> place : Multisets.copyHighestCountFirst(serial).entrySet().stream()
                .limit(PLACES)
                .toList()) {
            System.out.printf(Locale.ROOT, " %s (%.1f%%)", place.getElement(), 100.0 * place.getCount() / work);
        }
    }

    /** A part of a job, or what its caller does meanwhile. */
    private static boolean isParallel(RecordedFrame frame) {
        return owner(frame).equals(POOL + "$PartQueue")
                || (owner(frame).equals(POOL)
                        && frame.getMethod().getDescriptor().contains("Runnable"));
    }

    private static String owner(RecordedFrame frame) {
        return frame.getMethod().getType().getName();
    }
}
