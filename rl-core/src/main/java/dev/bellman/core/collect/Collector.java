package dev.bellman.core.collect;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.PartMasks;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.event.Episode;
import dev.bellman.store.Failures;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The stepping protocol: it checks actions, applies the step limit, keeps the score, preprocesses, and fills the transitions that
 * an agent sees. For each row, an episode is one {@link #begin} and then {@link #send} and {@link #record} for each step, with
 * the environment's part written into {@link #steps} before {@code begin} and {@code record}. Different rows may be at work on
 * different threads. {@link #advance} ends the round for all rows.
 *
 * <p>In a collector {@link #ofStreams of streams} a row may wait between {@code send} and {@code record} for any number of rounds.
 */
public final class Collector implements PartMasks {
    private final ActionRules rules;
    private final StepBatch steps;
    private final ObservationWriter writer;
    private final int[] stepLimits;
    private final int rows;

    // The start of an episode waits here while the agent still observes the end of the one before.
    private final Tensor openings;
    private final @Nullable Tensor openingMasks;
    private final boolean[] opens;

    private final boolean[] cut;
    private final int[] lengths;
    private final double[] scores;
    /** Only for streams: the rows whose action has been sent and not yet recorded. */
    private final boolean @Nullable [] waiting;

    private final @Nullable Tensor openingCriticStates;

    private IntPredicate asking = _ -> true;
    private @Nullable String untimed;
    private Transitions transitions;

    /** The same columns with the two observations exchanged, where they are too large to copy at every step. */
    private @Nullable Transitions exchanged;

    /** The task's copies are the rows. */
    public Collector(Spaces spaces, Preprocessing preprocessing, Task task, int stepLimit) {
        this(spaces, preprocessing, task, stepLimit, false);
    }

    /** For rows that are streams of decisions. Those not recorded in a round are idle in its transitions. It has no step limit. */
    public static Collector ofStreams(Spaces spaces, Preprocessing preprocessing, Task task) {
        return new Collector(spaces, preprocessing, task, Integer.MAX_VALUE, true);
    }

    private Collector(Spaces spaces, Preprocessing preprocessing, Task task, int stepLimit, boolean streams) {
        this.rules = ActionRules.of(task);
        stepLimits = new int[task.copies()];
        Arrays.fill(stepLimits, stepLimit);
        rows = task.copies();
        steps = spaces.newSteps(rows);
        writer = new ObservationWriter(spaces.observations(), steps.observations(), preprocessing);
        openings = task.observations().batch(rows);
        openingMasks = task.masks(rows);
        opens = new boolean[rows];
        cut = new boolean[rows];
        lengths = new int[rows];
        scores = new double[rows];
        transitions = Transitions.allocate(task);
        waiting = streams ? new boolean[rows] : null;
        openingCriticStates = task.criticState()
                .filter(_ -> streams)
                .map(state -> state.batch(rows))
                .orElse(null);
        if (streams) {
            boolean[] idle = new boolean[rows];
            Arrays.fill(idle, true);
            transitions = Transitions.of(transitions.columns().with(Columns.IDLE, idle));
        } else if (task.history() > 1) {
            exchanged = Transitions.of(transitions
                    .columns()
                    .with(Columns.OBSERVATIONS, transitions.nextObservations())
                    .with(Columns.NEXT_OBSERVATIONS, transitions.observations()));
        }
    }

    /** The environment's side. A row is active while its episode is under way. */
    public StepBatch steps() {
        return steps;
    }

    /** The agent's side, until the next {@link #advance}. */
    public Transitions transitions() {
        return transitions;
    }

    /** Refuses steps with an elapsed time from now on, unless the algorithm that learns from them discounts by it. */
    public void learnWith(AlgorithmProvider<?> algorithm) {
        untimed = algorithm.takesElapsedTime() ? null : algorithm.id();
    }

    /** Where streams ask for their actions in their own time: a row that has its observation is deciding only while it is asking. */
    public void decideOnlyIn(IntPredicate rowsAsking) {
        asking = rowsAsking;
    }

    /** Gives one row a step limit of its own. */
    public void limit(int row, int stepLimit) {
        stepLimits[row] = stepLimit;
    }

    /** Starts an episode at the row's observation, which the next {@link #advance} or {@link #showOpenings} shows. */
    public void begin(int row) {
        lengths[row] = 0;
        scores[row] = 0;
        // The step limit may have set it, and an environment that never truncates does not write it.
        steps.truncated()[row] = false;
        open(row);
        steps.active()[row] = true;
        if (waiting != null) {
            waiting[row] = false;
        }
    }

    /** Gives up the row's episode, with no transition. */
    public void abandon(int row) {
        steps.active()[row] = false;
        opens[row] = false;
    }

    /** Passes on a value of the environment's action space, such as a rule gives, in the place of the agent's action. */
    public void choose(int row, Object action) {
        rules.choose(action, steps, transitions, row);
    }

    /** Likewise with a random legal action. */
    public void chooseAtRandom(int row, Rng random) {
        choose(row, rules.sample(steps, transitions, row, random));
    }

    @Override
    public void fill(int row, int part) {
        try {
            rules.fillMask(steps, transitions, row, part);
        } catch (RuntimeException e) {
            throw new BellmanException(
                    "The environment failed to say which actions are legal at step " + (lengths[row] + 1) + ": "
                            + Failures.describe(e),
                    e);
        }
    }

    /** Whether the action on the environment's side is legal at the observation there, as in a replay. */
    public boolean allowsAction(int row) {
        return rules.allows(steps, row);
    }

    /** Passes the agent's action on to the environment's side. */
    public void send(int row) {
        rules.send(transitions, row, steps);
        if (waiting != null) {
            waiting[row] = true;
        }
    }

    /** Completes the row's transition from what its action led to. */
    public void record(int row) {
        Transitions step = transitions;
        boolean terminated = steps.terminated()[row];
        boolean lifeLost = steps.livesLost()[row];
        step.rewards()[row] = writer.reward(steps.rewards()[row]);
        if (step.elapsed()[row] != steps.elapsed()[row]) {
            recordElapsed(row);
        }
        writer.next(steps, step.observations(), step.nextObservations(), row);
        boolean truncated = lengths[row] + 1 >= stepLimits[row] || steps.truncated()[row];
        rules.writeMask(steps, step.nextObservations(), row, terminated || truncated, step.nextMasks());
        scores[row] += steps.rewards()[row];
        lengths[row]++;
        steps.truncated()[row] = truncated;
        step.terminated()[row] = terminated || lifeLost;
        step.truncated()[row] = truncated;
        if (waiting != null) {
            closeDecision(row, waiting);
        }

        if (terminated || truncated) {
            steps.active()[row] = false;
            cut[row] = !terminated;
        } else if (lifeLost) {
            open(row);
        }
    }

    /** Makes every row show what the agent acts on next. */
    public void advance() {
        Transitions step = transitions;
        boolean[] idle = step.idle();
        if (idle != null) {
            advanceStreams(idle);
            return;
        }
        if (exchanged != null) {
            transitions = exchanged;
            exchanged = step;
        }
        Tensor masks = step.masks();
        if (masks != null) {
            masks.set(Objects.requireNonNull(step.nextMasks()));
        }
        // The first row is outside the loop, whose set-up a tabular step on one copy would feel.
        advance(step, 0);
        for (int row = 1; row < rows; row++) {
            advance(step, row);
        }
    }

    private void advance(Transitions step, int row) {
        if (opens[row]) {
            showOpening(row);
        } else if (exchanged == null) {
            step.observations().setRow(row, step.nextObservations(), row);
        }
    }

    /** Likewise for the rows that have just begun, and no others. */
    public void showOpenings() {
        for (int row = 0; row < rows; row++) {
            if (opens[row]) {
                showOpening(row);
            }
        }
    }

    /** Whether any preprocessor learns from observations. */
    public boolean learns() {
        return writer.learns();
    }

    /** Lets the preprocessors learn from a row's latest observation, while no row is at work. */
    public void teach(int row) {
        writer.teach(row);
    }

    public int rows() {
        return rows;
    }

    public boolean isPlaying(int row) {
        return steps.active()[row];
    }

    /** Whether the row's episode is under way and its next action is wanted. */
    public boolean isDeciding(int row) {
        return isPlaying(row) && (waiting == null || (!waiting[row] && asking.test(row)));
    }

    /** Whether a stream's action has been sent, and what it led to is still to be recorded. */
    public boolean isWaiting(int row) {
        return isPlaying(row) && waiting != null && waiting[row];
    }

    /** Whether the row shows the first observation of an episode or of a life, where a policy's memory starts anew. */
    public boolean showsOpening(int row) {
        return lengths[row] == 0 || steps.livesLost()[row];
    }

    /** The steps taken in the row's episode. */
    public int length(int row) {
        return lengths[row];
    }

    /** The row's finished episode, as of the run's {@code runSteps}. */
    public Episode episode(int row, long runSteps) {
        return new Episode(runSteps, row, scores[row], lengths[row], cut[row]);
    }

    /** The state after an {@link #advance}, while every row is playing unless the rows are streams. */
    public void sync(State state) {
        if (waiting == null) {
            transitions
                    .columns()
                    .select(Set.of(Columns.OBSERVATIONS, Columns.MASKS)::contains)
                    .sync(state, rows);
            Arrays.fill(steps.active(), true);
        } else {
            transitions.columns().sync(state, rows);
            state.sync("playing", steps.active());
            state.sync("waiting", waiting);
            state.sync("lives_lost", steps.livesLost());
        }
        for (int row = 0; row < rows; row++) {
            State own = state.child(Integer.toString(row)).child("lane");
            lengths[row] = own.sync("length", lengths[row]);
            scores[row] = own.sync("score", scores[row]);
            own.sync("filters", writer.state(row));
            opens[row] = false;
        }
    }

    /** Apart from {@link #record}, which must stay short enough for the JIT to inline. */
    private void recordElapsed(int row) {
        double elapsed = steps.elapsed()[row];
        transitions.elapsed()[row] = elapsed == 1 ? 1 : requireElapsed(elapsed);
    }

    private void closeDecision(int row, boolean[] waitingRows) {
        waitingRows[row] = false;
        Objects.requireNonNull(transitions.idle())[row] = false;
        copyRow(steps.criticStates(), transitions.columns().find(Columns.NEXT_CRITIC_STATES), row);
    }

    private void advanceStreams(boolean[] idle) {
        Tensor criticStates = transitions.columns().find(Columns.CRITIC_STATES);
        Tensor nextCriticStates = transitions.columns().find(Columns.NEXT_CRITIC_STATES);
        for (int row = 0; row < rows; row++) {
            if (opens[row]) {
                showOpening(row);
            } else if (!idle[row]) {
                transitions.observations().setRow(row, transitions.nextObservations(), row);
                copyRow(transitions.nextMasks(), transitions.masks(), row);
                copyRow(nextCriticStates, criticStates, row);
            }
            idle[row] = true;
        }
    }

    private float requireElapsed(double elapsed) {
        if (!(elapsed >= 0 && elapsed <= Float.MAX_VALUE)) {
            throw new BellmanException("the elapsed time is " + elapsed);
        }
        if (untimed != null) {
            throw new InvalidInputException(
                    "a step took the time " + elapsed + ", and " + untimed + " does not discount by elapsed time");
        }
        return (float) elapsed;
    }

    private void open(int row) {
        writer.first(steps.observation(row), openings, row);
        rules.writeMask(steps, openings, row, false, openingMasks);
        copyRow(steps.criticStates(), openingCriticStates, row);
        opens[row] = true;
    }

    private void showOpening(int row) {
        transitions.observations().setRow(row, openings, row);
        copyRow(openingMasks, transitions.masks(), row);
        if (openingCriticStates != null) {
            copyRow(openingCriticStates, transitions.columns().find(Columns.CRITIC_STATES), row);
        }
        opens[row] = false;
    }

    /** For a column that only some tasks have. */
    private static void copyRow(@Nullable Tensor source, @Nullable Tensor target, int row) {
        if (source != null && target != null) {
            target.setRow(row, source, row);
        }
    }
}
