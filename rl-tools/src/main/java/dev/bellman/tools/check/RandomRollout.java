package dev.bellman.tools.check;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One episode of random legal actions. It reports what is wrong with any single step. */
final class RandomRollout {
    private final long seed;
    private final int limit;
    private final BiConsumer<Fault, String> report;
    private final Rng random;
    private final List<Integer> trace = new ArrayList<>();
    private Environment<Object, Object> environment;
    private Step<Object> latest;
    private Object action = 0;
    private int[] legal = {};
    private final @Nullable ActionParts parts;
    private final @Nullable Tensor record;
    private Object nextRecord = 0;
    private int steps;
    private boolean stuck;

    RandomRollout(
            Environment<Object, Object> environment,
            long seed,
            long actionSeed,
            int limit,
            BiConsumer<Fault, String> report) {
        this.environment = environment;
        this.seed = seed;
        this.limit = limit;
        this.report = report;
        random = new Rng(Rng.derive(actionSeed, "actions"));
        Space<Object> observations = environment.observationSpace();
        record = observations instanceof RecordSpace ? observations.batch(1) : null;
        parts = environment.actionSpace() instanceof RecordSpace<?> space ? new ActionParts(observations, space) : null;
        latest = new Step<>(environment.reset(seed), 0, false);
        inspect();
    }

    boolean isPlaying() {
        return !latest.ended() && !stuck && steps < limit;
    }

    void step() {
        step(() -> {});
    }

    /** Takes one step. {@code meanwhile} runs before its result is read, as other copies' steps do in a run. */
    void step(Runnable meanwhile) {
        if (parts != null) {
            action = nextRecord;
        } else {
            action = environment instanceof Masked
                    ? legal[random.nextInt(legal.length)]
                    : environment.actionSpace().sample(random);
        }
        latest = Objects.requireNonNull(environment.step(action), "step returned null");
        steps++;
        meanwhile.run();
        inspect();
    }

    List<Integer> finish() {
        return finish(() -> {});
    }

    /** Plays to the end, and returns a digest of all that the environment showed at the reset and at each step. */
    List<Integer> finish(Runnable meanwhile) {
        while (isPlaying()) {
            step(meanwhile);
        }
        return trace;
    }

    void continueOn(Environment<Object, Object> restored) {
        environment = restored;
    }

    Step<Object> latest() {
        return latest;
    }

    Object action() {
        return action;
    }

    int steps() {
        return steps;
    }

    static String place(long seed, int step) {
        return (step == 0 ? "at the reset" : "at step " + step) + " with seed " + seed;
    }

    private void inspect() {
        Object observation = Objects.requireNonNull(latest.observation(), "the observation is null");
        if (record != null) {
            observation = pack(observation, record);
        } else if (!environment.observationSpace().contains(observation)) {
            explain(environment.observationSpace(), observation);
        }
        if (!Float.isFinite((float) latest.reward())) {
            found(Fault.NOT_FINITE, "the reward is " + (float) latest.reward());
        }
        if (environment instanceof Masked masked && !latest.terminated()) {
            legal = IntStream.range(0, ((Discrete) (Space<?>) environment.actionSpace()).count())
                    .filter(masked::isLegal)
                    .toArray();
            stuck = legal.length == 0;
            if (stuck) {
                found(Fault.EMPTY_MASK, "isLegal is false for every action");
            }
        }
        if (parts != null && !latest.ended() && !stuck) {
            chooseRecord(parts);
        }
        trace.add(Arrays.deepHashCode(new Object[] {
            observation, latest.reward(), latest.terminated(), latest.truncated(), latest.lifeLost(), legal
        }));
    }

    /** A record's own hash would depend on the identity of its arrays and enums. */
    private float[] pack(Object observation, Tensor row) {
        try {
            environment.observationSpace().write(observation, row, 0);
        } catch (IllegalArgumentException e) {
            String problem = String.valueOf(e.getMessage());
            found(
                    problem.endsWith("NaN") || problem.endsWith("Infinity")
                            ? Fault.NOT_FINITE
                            : Fault.OBSERVATION_OUTSIDE_SPACE,
                    problem);
            stuck = true;
        }
        return row.floats();
    }

    private void chooseRecord(ActionParts choices) {
        Optional<Object> chosen = choices.sample(
                record == null ? Tensor.scalar(0) : record,
                0,
                environment instanceof Constrained<?> constraints ? constraints : null,
                random);
        stuck = chosen.isEmpty() && steps < limit;
        nextRecord = chosen.orElse(0);
        if (stuck) {
            found(Fault.EMPTY_MASK, "a list to pick from is empty, or isLegal is false for every action");
        }
    }

    private void explain(Space<?> space, Object observation) {
        if (space instanceof Box box
                && observation instanceof float[] values
                && values.length == box.shape().size()) {
            for (int i = 0; i < values.length; i++) {
                if (!Float.isFinite(values[i])) {
                    found(Fault.NOT_FINITE, "element " + i + " of the observation is " + values[i]);
                } else if (values[i] < box.low(i) || values[i] > box.high(i)) {
                    found(
                            Fault.OBSERVATION_OUTSIDE_SPACE,
                            "element " + i + " is " + values[i] + ", not from " + box.low(i) + " to " + box.high(i));
                }
            }
        } else {
            Object shown = observation instanceof Integer ? observation : "an array of " + Array.getLength(observation);
            found(Fault.OBSERVATION_OUTSIDE_SPACE, shown + " does not fit " + space);
        }
    }

    private void found(Fault fault, String evidence) {
        report.accept(fault, place(seed, steps) + ", " + evidence);
    }
}
