package dev.bellman.api.env;

import dev.bellman.api.BellmanException;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One run of a simulation. Its thread and the stepping one take turns, and the semaphores order their use of the fields. */
final class SimulatedEpisode<O, A> implements Decider<O, A> {
    private static final int SECONDS_TO_STOP = 30;

    /** Unwinds a simulation. It is an error so that a simulator's handlers of exceptions let it pass. */
    private static final class Cancelled extends Error {
        private static final long serialVersionUID = 1;

        Cancelled() {
            super("Bellman has no more use for this episode", null, false, false);
        }
    }

    private final Semaphore simulationsTurn = new Semaphore(0);
    private final Semaphore agentsTurn = new Semaphore(0);
    private final Map<String, Double> metrics = new TreeMap<>();
    private volatile boolean cancelled;
    private volatile boolean over;
    private Simulation.@Nullable End<O> end;
    private @Nullable Throwable failure;
    private @Nullable O observation;
    private @Nullable A action;
    private double reward;
    private double time = Double.NaN;

    O start(Simulation<O, A> simulation, long seed) {
        Thread thread = new Thread(() -> run(simulation, seed), "bellman-simulation");
        thread.setDaemon(true);
        thread.start();
        awaitTurn();
        if (over) {
            throw new BellmanException("the simulation ended before its first decision");
        }
        return Objects.requireNonNull(observation);
    }

    Step<O> step(A chosen) {
        if (over) {
            throw new IllegalStateException("The episode has ended");
        }
        double before = time;
        action = chosen;
        reward = 0;
        simulationsTurn.release();
        awaitTurn();
        Step<O> step = end == null
                ? new Step<>(Objects.requireNonNull(observation), reward, false)
                : new Step<>(end.observation(), reward, end.terminated(), !end.terminated());
        return Double.isNaN(before) ? step : step.withElapsed(time - before);
    }

    Map<String, Double> metrics() {
        return new TreeMap<>(metrics);
    }

    /** Returns once the simulation has unwound, so that it never runs beside the next one of its environment. */
    void cancel() {
        if (over) {
            return;
        }
        cancelled = true;
        simulationsTurn.release();
        try {
            if (!agentsTurn.tryAcquire(SECONDS_TO_STOP, TimeUnit.SECONDS)) {
                throw new BellmanException("the simulation did not stop within " + SECONDS_TO_STOP
                        + " seconds: it must let the Error that decide throws pass");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public A decide(O seen) {
        if (!cancelled && !over) {
            observation = Objects.requireNonNull(seen, "the observation is null");
            agentsTurn.release();
            simulationsTurn.acquireUninterruptibly();
        }
        if (cancelled || over) {
            throw new Cancelled();
        }
        return Objects.requireNonNull(action);
    }

    @Override
    public void reward(double more) {
        reward += more;
    }

    @Override
    public void clock(double now) {
        if (!Double.isFinite(now) || now < time) {
            throw new BellmanException(
                    "the clock cannot " + (Double.isNaN(time) ? "start at " : "go from " + time + " to ") + now);
        }
        time = now;
    }

    @Override
    public void metric(String name, double value) {
        metrics.put(name, value);
    }

    private void run(Simulation<O, A> simulation, long seed) {
        try {
            end = Objects.requireNonNull(simulation.run(seed, this), "the simulation returned null");
        } catch (Throwable e) {
            failure = e;
        } finally {
            over = true;
            agentsTurn.release();
        }
    }

    private void awaitTurn() {
        agentsTurn.acquireUninterruptibly();
        if (failure instanceof RuntimeException unchecked) {
            throw unchecked;
        }
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure != null) {
            throw new BellmanException("the simulation failed: " + failure, failure);
        }
    }
}
