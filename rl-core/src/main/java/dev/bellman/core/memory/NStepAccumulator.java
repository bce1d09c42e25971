package dev.bellman.core.memory;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.ThreadPool;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Accumulates single steps into n-step transitions. Each copy's latest steps wait here until n rewards are known or the
 * episode ends, so all that reaches the ring can be drawn.
 */
final class NStepAccumulator implements Stateful {

    private final TransitionRing ring;
    private final ThreadPool pool;
    private final boolean shares;

    // For each copy, whether its observation is its latest.
    private final boolean[] continues;

    private final FramePool frames;
    private final Horizon horizon;
    private final int history;
    // The frames of each copy's latest observation.
    private final int[] latest;
    // For each copy, a circular queue of n steps.
    private final int[] first;
    private final int[] waiting;
    private final int[] observations;
    private final Tensor actions;
    private final float[] rewards;
    private final float[] elapsed;

    NStepAccumulator(TransitionRing ring, Task task, Horizon horizon, ThreadPool pool) {
        this.ring = ring;
        this.pool = pool;
        // A smaller row is stored sooner than another thread could take it over.
        shares = task.observations().shape().size()
                        * (long) task.observations().type().bytes()
                >= CompressedFrames.MIN_FRAME_BYTES;
        continues = new boolean[task.copies()];
        this.horizon = horizon;
        frames = ring.frames();
        history = task.history();
        latest = new int[task.copies() * history];
        Arrays.fill(latest, FramePool.NONE);
        first = new int[task.copies()];
        waiting = new int[task.copies()];
        int rows = Math.multiplyExact(task.copies(), horizon.steps());
        observations = new int[Math.multiplyExact(rows, history)];
        actions = task.actions().batch(rows);
        rewards = new float[rows];
        elapsed = new float[rows];
        Arrays.fill(elapsed, 1);
    }

    /** Adds the rows from {@code from} up to {@code to}. Large frames are compared and compressed on the pool's threads. */
    void add(Transitions batch, int from, int to) {
        if (shares) {
            pool.run(to - from, (part, thread) -> prepare(batch, from + part, thread));
        }
        for (int copy = from; copy < to; copy++) {
            if (!shares) {
                prepare(batch, copy, 0);
            }
            add(batch, copy);
        }
    }

    private void prepare(Transitions batch, int copy, int thread) {
        int end = (copy + 1) * history;
        int piece = copy * history;
        while (piece < end && frames.matches(latest[piece], batch.observations(), piece, thread)) {
            piece++;
        }
        continues[copy] = piece == end;
        frames.prepare(copy, batch.nextObservations(), end - 1, thread);
    }

    private void add(Transitions batch, int copy) {
        int arrival = frames.add(copy, batch.nextObservations(), (copy + 1) * history - 1);
        int row = row(copy, waiting[copy]++);
        if (!continues[copy]) {
            see(batch.observations(), copy);
        }
        for (int i = 0; i < history; i++) {
            observations[row * history + i] = frames.retain(latest[copy * history + i]);
        }
        actions.setRow(row, batch.actions(), copy);
        rewards[row] = batch.rewards()[copy];
        elapsed[row] = batch.elapsed()[copy];
        advance(copy, arrival);
        int keep = batch.ended(copy) ? 0 : horizon.steps() - 1;
        while (waiting[copy] > keep) {
            fold(batch, copy);
        }
    }

    /**
     * Makes {@code latest} stand for this observation. Comparing, rather than trusting the flags, shares the frames that
     * outlive a lost life, and those that repeat at an episode's start.
     */
    private void see(Tensor batch, int copy) {
        int start = copy * history;
        for (int piece = start; piece < start + history; piece++) {
            if (!frames.matches(latest[piece], batch, piece, 0)) {
                frames.release(latest[piece]);
                if (piece > start && frames.matches(latest[piece - 1], batch, piece, 0)) {
                    latest[piece] = frames.retain(latest[piece - 1]);
                } else {
                    frames.prepare(copy, batch, piece, 0);
                    latest[piece] = frames.add(copy, batch, piece);
                }
            }
        }
    }

    private void advance(int copy, int arrival) {
        int start = copy * history;
        int newest = start + history - 1;
        frames.release(latest[start]);
        System.arraycopy(latest, start + 1, latest, start, history - 1);
        latest[newest] = arrival;
    }

    /** Moves the copy's oldest waiting step to the ring, as a transition that ends with {@code batch}. */
    private void fold(Transitions batch, int copy) {
        double sum = 0;
        double discount = 1;
        for (int age = 0; age < waiting[copy]; age++) {
            sum += discount * rewards[row(copy, age)];
            discount *= Horizon.discount(horizon.discount(), elapsed[row(copy, age)]);
        }
        int slot = ring.append();
        ring.setStart(slot, observations, actions, row(copy, 0));
        ring.setEnd(slot, sum, batch.terminated()[copy] ? 0 : discount, latest, batch.columns(), copy);
        first[copy] = (first[copy] + 1) % horizon.steps();
        waiting[copy]--;
    }

    private int row(int copy, int position) {
        return copy * horizon.steps() + (first[copy] + position) % horizon.steps();
    }

    @Override
    public void sync(State state) {
        state.sync("latest", latest);
        state.sync("first", first);
        state.sync("waiting", waiting);
        state.sync("observations", observations);
        state.sync("actions", actions);
        state.sync("rewards", rewards);
        if (state.restoring()
                ? state.has("elapsed")
                : IntStream.range(0, elapsed.length).anyMatch(i -> elapsed[i] != 1)) {
            state.sync("elapsed", elapsed);
        } else {
            Arrays.fill(elapsed, 1);
        }
    }
}
