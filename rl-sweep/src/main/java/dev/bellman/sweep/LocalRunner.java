package dev.bellman.sweep;

import com.sun.management.OperatingSystemMXBean;
import dev.bellman.api.BellmanException;
import dev.bellman.store.Failures;
import dev.bellman.sweep.worker.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs a sweep's trials on this machine: as many at once as its cores and its memory allow. */
public final class LocalRunner {
    private static final double USABLE_SHARE = 0.85;
    private static final int JVM_MEGABYTES = 400;
    /** Flags that only one JVM at a time can have. */
    private static final Pattern PRIVATE_FLAG = Pattern.compile(
            "-(agentlib|javaagent|XX:(AOTCacheOutput|AOTMode=record|AOTConfiguration|ArchiveClassesAtExit)).*");

    private final Queue<Sweep.Pending> waiting;
    private final Allotment allotment;
    private final Semaphore megabytes;
    private final AtomicInteger settled;
    private final Queue<String> notices = new ConcurrentLinkedQueue<>();
    private final Set<String> noticed = ConcurrentHashMap.newKeySet();

    /**
     * How the machine is shared.
     *
     * @param threads for each trial that does not set its own
     * @param spareMegabytes what the workers' JVMs leave for their trials
     */
    record Allotment(int workers, int threads, int spareMegabytes) {
        static Allotment of(int cores, long usableBytes, int mostAtOnce, long leastTrialBytes) {
            int usable = (int) (usableBytes >> 20);
            int workers = Math.clamp(usable / (JVM_MEGABYTES + (leastTrialBytes >> 20)), 1, mostAtOnce);
            return new Allotment(workers, Math.max(1, cores / workers), Math.max(0, usable - workers * JVM_MEGABYTES));
        }

        /** A trial that is too large to share the machine gets all of it. */
        int megabytes(long trialBytes) {
            return (int) Math.min(spareMegabytes, trialBytes >> 20);
        }
    }

    private LocalRunner(List<Sweep.Pending> pending, int total, OptionalInt jobs) {
        int cores = Runtime.getRuntime().availableProcessors();
        int widest = pending.stream()
                .mapToInt(
                        trial -> trial.variant().configuration().run().threads().orElse(1))
                .max()
                .orElseThrow();
        waiting = new ConcurrentLinkedQueue<>(pending);
        allotment = Allotment.of(
                cores,
                usableBytes(),
                Math.clamp(jobs.orElse(cores / widest), 1, pending.size()),
                pending.stream()
                        .mapToLong(trial -> trial.variant().bytes())
                        .min()
                        .orElseThrow());
        megabytes = new Semaphore(allotment.spareMegabytes(), true);
        settled = new AtomicInteger(total - pending.size());
    }

    /** Runs what is left of the sweep, {@code jobs} trials at a time at most; by default, one for each core. */
    public static void run(Sweep sweep, OptionalInt jobs, Observer observer) {
        List<Sweep.Pending> pending = sweep.prepare();
        observer.progress(sweep.size() - pending.size());
        if (!pending.isEmpty()) {
            new LocalRunner(pending, sweep.size(), jobs).run(sweep, observer);
        }
    }

    /** In a container, a share of the container's limit. */
    static long usableBytes() {
        return (long) (USABLE_SHARE
                * ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                        .getTotalMemorySize());
    }

    private void run(Sweep sweep, Observer observer) {
        List<String> jvm = Stream.concat(
                        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                                .filter(PRIVATE_FLAG.asMatchPredicate().negate()),
                        Stream.of("-cp", System.getProperty("java.class.path")))
                .toList();
        List<Worker> workers = Stream.generate(() -> new Worker(jvm, sweep.folder(), sweep.plugins(), Map.of()))
                .limit(allotment.workers())
                .toList();
        try (ExecutorService threads = Executors.newFixedThreadPool(workers.size())) {
            CompletableFuture<?> end = CompletableFuture.allOf(workers.stream()
                    .map(worker -> CompletableFuture.runAsync(() -> feed(worker), threads))
                    .toArray(CompletableFuture<?>[]::new));
            observer.follow(
                    end,
                    () -> {
                        Stream.generate(notices::poll)
                                .takeWhile(Objects::nonNull)
                                .forEach(observer::notice);
                        return settled.get();
                    },
                    () -> {
                        waiting.clear();
                        workers.forEach(Worker::stop);
                    });
            end.join();
        } catch (CompletionException e) {
            throw new BellmanException(
                    "Cannot run a trial: "
                            + Objects.requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }

    private void feed(Worker worker) {
        try (worker) {
            for (Sweep.Pending trial = waiting.poll(); trial != null; trial = waiting.poll()) {
                int share = allotment.megabytes(trial.variant().bytes());
                megabytes.acquireUninterruptibly(share);
                try {
                    if (worker.run(trial.folder(), allotment.threads(), this::notice)) {
                        settled.incrementAndGet();
                    }
                } finally {
                    megabytes.release(share);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(Failures.reason(e), e);
        }
    }

    private void notice(String message) {
        if (noticed.add(message)) {
            notices.add(message);
        }
    }
}
