package example.jobshop;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import umontreal.ssj.simevents.Accumulate;
import umontreal.ssj.simevents.Event;
import umontreal.ssj.simevents.Simulator;

/**
 * An SSJ model that knows nothing of Bellman. One machine serves three kinds of job, and must be set up anew whenever the kind
 * changes. Each job costs money for every hour that it spends in the shop.
 */
final class Workshop {
    static final int KINDS = 3;
    static final double[] COST_PER_HOUR = {4, 2, 1};
    private static final double[] ARRIVALS_PER_HOUR = {0.2, 0.2, 0.25};
    private static final double MEAN_WORK_HOURS = 1;
    private static final double SETUP_HOURS = 0.5;
    private static final double OPEN_HOURS = 400;

    private final Simulator simulator = new Simulator();
    private final Accumulate costRate;
    private final SplittableRandom[] arrivals = new SplittableRandom[KINDS];
    private final SplittableRandom[] work = new SplittableRandom[KINDS];
    private final int[] jobs = new int[KINDS];
    private int setUpFor;
    private int setups;
    private boolean busy;

    Workshop(long seed) {
        simulator.init();
        costRate = new Accumulate(simulator);
        SplittableRandom random = new SplittableRandom(seed);
        Arrays.setAll(arrivals, _ -> random.split());
        Arrays.setAll(work, _ -> random.split());
    }

    /** Runs SSJ's event loop to closing time. {@code nextKind} is asked whenever the machine is free and a job waits. */
    void run(IntSupplier nextKind) {
        for (int kind = 0; kind < KINDS; kind++) {
            awaitArrival(kind, nextKind);
        }
        after(OPEN_HOURS, simulator::stop);
        simulator.start();
    }

    int jobs(int kind) {
        return jobs[kind];
    }

    int setUpFor() {
        return setUpFor;
    }

    int setups() {
        return setups;
    }

    double hour() {
        return simulator.time();
    }

    /** All that waiting has cost so far. */
    double cost() {
        return costRate.sum();
    }

    private void awaitArrival(int kind, IntSupplier nextKind) {
        after(arrivals[kind].nextExponential() / ARRIVALS_PER_HOUR[kind], () -> {
            change(kind, 1);
            awaitArrival(kind, nextKind);
            serve(nextKind);
        });
    }

    private void serve(IntSupplier nextKind) {
        if (busy || Arrays.stream(jobs).sum() == 0) {
            return;
        }
        int kind = nextKind.getAsInt();
        boolean changes = kind != setUpFor;
        setups += changes ? 1 : 0;
        setUpFor = kind;
        busy = true;
        after((changes ? SETUP_HOURS : 0) + MEAN_WORK_HOURS * work[kind].nextExponential(), () -> {
            busy = false;
            change(kind, -1);
            serve(nextKind);
        });
    }

    private void change(int kind, int by) {
        jobs[kind] += by;
        costRate.update(costRate.getLastValue() + by * COST_PER_HOUR[kind]);
    }

    private void after(double hours, Runnable action) {
        new Event(simulator) {
            @Override
            public void actions() {
                action.run();
            }
        }.schedule(hours);
    }
}
