package dev.bellman.env.operations;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Baselines;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Measured;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Pick;
import dev.bellman.api.space.Size;
import dev.bellman.api.space.Space;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Online bin packing in two dimensions: place each arriving job on a server that has the cores and the memory for it. The reward
 * is the fall in unused capacity, counted in servers: starting one costs 1, and a job earns back the share that it fills.
 */
public final class BinPacking
        implements Environment<BinPacking.Cluster, BinPacking.Placement>,
                Constrained<BinPacking.Placement>,
                Measured,
                Baselines<BinPacking.Cluster, BinPacking.Placement> {
    public record Job(int cores, int gigabytes) {}

    public record Server(int freeCores, int freeGigabytes) {
        boolean fits(Job job) {
            return job.cores() <= freeCores && job.gigabytes() <= freeGigabytes;
        }

        Server with(Job job) {
            return new Server(freeCores - job.cores(), freeGigabytes - job.gigabytes());
        }

        double freeShare() {
            return ((double) freeCores / CORES + (double) freeGigabytes / GIGABYTES) / 2;
        }
    }

    /** The job to place, and the open servers, of which the last is empty. */
    public record Cluster(
            Job job, int jobsLeft, @Size(max = MAX_OPEN + 1) List<Server> servers) {}

    public record Placement(@Pick("servers") int server) {}

    /** How often each size of job comes, in percent. */
    public enum Workload {
        MIXED(List.of(14, 16, 14, 14, 12, 12, 10, 8)),
        MEMORY_HEAVY(List.of(10, 10, 22, 8, 20, 6, 18, 6));

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        private final List<Integer> percent;

        Workload(List<Integer> percent) {
            this.percent = percent;
        }
    }

    static final int CORES = 32;
    static final int GIGABYTES = 128;
    static final int MAX_OPEN = 31;
    private static final Server EMPTY = new Server(CORES, GIGABYTES);
    private static final List<Job> SIZES = List.of(
            new Job(2, 8),
            new Job(4, 16),
            new Job(4, 32),
            new Job(8, 16),
            new Job(6, 48),
            new Job(12, 24),
            new Job(10, 64),
            new Job(20, 48));

    private final int jobs;
    private final int maxOpen;
    private final Workload workload;
    private final List<Server> servers = new ArrayList<>();
    private Rng rng = new Rng(0);
    private Job job = SIZES.getFirst();
    private int jobsLeft;
    private int started;
    private double usedCores;
    private double usedGigabytes;

    /** When more than {@code maxOpen} servers have jobs, the fullest is closed to new ones. */
    public BinPacking(int jobs, int maxOpen, Workload workload) {
        this.jobs = jobs;
        this.maxOpen = maxOpen;
        this.workload = workload;
    }

    @Override
    public Space<Cluster> observationSpace() {
        return Space.of(Cluster.class);
    }

    @Override
    public ActionSpace<Placement> actionSpace() {
        return ActionSpace.of(Placement.class);
    }

    @Override
    public Cluster reset(long seed) {
        rng = new Rng(seed);
        jobsLeft = jobs;
        started = 0;
        usedCores = 0;
        usedGigabytes = 0;
        servers.clear();
        servers.add(EMPTY);
        job = newJob();
        return observe();
    }

    @Override
    public boolean isLegal(Placement action) {
        return servers.get(action.server()).fits(job);
    }

    @Override
    public Step<Cluster> step(Placement action) {
        Server before = servers.get(action.server());
        Server after = before.with(job);
        servers.set(action.server(), after);
        double reward = before.freeShare() - after.freeShare();
        if (before.equals(EMPTY)) {
            reward -= 1;
            started++;
            if (servers.size() > maxOpen) {
                servers.remove(Collections.min(servers, Comparator.comparingDouble(Server::freeShare)));
            }
            servers.add(EMPTY);
        }
        usedCores += job.cores();
        usedGigabytes += job.gigabytes();
        jobsLeft--;
        job = newJob();
        return new Step<>(observe(), reward, jobsLeft == 0);
    }

    @Override
    public Map<String, Double> metrics() {
        return Map.of(
                "servers",
                (double) started,
                "core_use",
                usedCores / CORES / Math.max(1, started),
                "memory_use",
                usedGigabytes / GIGABYTES / Math.max(1, started));
    }

    @Override
    public Map<String, Function<Cluster, Placement>> baselines() {
        return Map.of("rule", BinPackingRule.TUNED);
    }

    private Job newJob() {
        int draw = rng.nextInt(100);
        int size = 0;
        while (draw >= workload.percent.get(size)) {
            draw -= workload.percent.get(size++);
        }
        return SIZES.get(size);
    }

    private Cluster observe() {
        return new Cluster(job, jobsLeft, List.copyOf(servers));
    }
}
