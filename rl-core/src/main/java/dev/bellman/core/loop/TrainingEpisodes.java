package dev.bellman.core.loop;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.env.VectorEnvironment;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.collect.VectorRunner;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.EnvironmentSpec;
import dev.bellman.core.config.ExtraSteps;
import dev.bellman.core.event.Episode;
import dev.bellman.core.policy.Model;
import dev.bellman.store.Snapshot;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The episodes of training, each seeded by the run's seed, its row and its number. That is what restores any deterministic
 * environment: the actions of the episode under way are replayed.
 */
final class TrainingEpisodes implements VectorRunner.Episodes {
    private static final int LONGEST_CHEAP_REPLAY = 10_000;

    /** With more copies than this, a round of learning spans only a small part of an episode. */
    private static final int MOST_UNSTAGGERED = 32;

    private static final class Row {
        final long seed;
        final @Nullable Stateful state;
        final ActionLog actions = new ActionLog();
        long episode = -1;

        @Nullable
        Episode finished;

        /** Whether the environment is elsewhere than in this episode, which {@link #saved} or the hash then describes. */
        boolean away;

        @Nullable
        Snapshot saved;

        int observationHash;

        Row(long seed, @Nullable Stateful state) {
            this.seed = seed;
            this.state = state;
        }
    }

    private final VectorEnvironment<?, ?> environment;
    private final Collector collector;
    private final StepBatch steps;
    private final EnvironmentSpec spec;
    private final PluginFailures failures;
    private final Row[] rows;
    private final int stepLimit;
    private final boolean staggers;
    private long runSteps;
    private boolean anyFinished;

    TrainingEpisodes(
            Configuration configuration, Model model, VectorEnvironment<?, ?> environment, Collector collector) {
        this.environment = environment;
        this.collector = collector;
        steps = collector.steps();
        spec = configuration.environmentSpec();
        failures = new PluginFailures(model, Optional.empty());
        long seed = Rng.derive(configuration.run().seed(), "training");
        rows = new Row[collector.rows()];
        // A game applies the step limit itself, to all its agents at once.
        boolean limited =
                spec.spaces().game().isEmpty() && configuration.stepLimit().isPresent();
        stepLimit = limited ? configuration.stepLimit().getAsInt() : Integer.MAX_VALUE;
        staggers = configuration.run().stagger() && rows.length > MOST_UNSTAGGERED && limited;
        Arrays.setAll(
                rows,
                row -> new Row(Rng.derive(seed, row), environment.state(row).orElse(null)));
    }

    /** The steps of the run, with those of the round under way. */
    long runSteps() {
        return runSteps;
    }

    void count(int decisions) {
        runSteps += decisions;
    }

    @Override
    public OptionalLong next(int row) {
        rows[row].actions.clear();
        rows[row].episode++;
        collector.limit(row, limit(row));
        return OptionalLong.of(Rng.derive(rows[row].seed, rows[row].episode));
    }

    @Override
    public void stepped(int row) {
        if (!collector.isPlaying(row)) {
            // The return of an episode that was cut short to stagger the copies means nothing.
            boolean staggered = limit(row) < stepLimit && collector.length(row) == limit(row);
            rows[row].finished =
                    staggered ? null : EpisodeMetrics.addTo(collector.episode(row, runSteps), environment, this);
            anyFinished = true;
        } else if (rows[row].state == null) {
            rows[row].actions.add(steps.actions(), row);
        }
    }

    @Override
    public String place(int row) {
        int agents = spec.spaces().agents();
        return "of episode " + (rows[row].episode + 1) + (agents > 1 ? " of agent " + row % agents : "") + " in copy "
                + row / agents;
    }

    @Override
    public BellmanException failure(String when, Throwable cause) {
        return failures.failure(spec.choice(), when, cause);
    }

    /** Hands on the episodes that ended in the last round, in the order of their rows. */
    void drainFinished(Consumer<Episode> consumer) {
        if (!anyFinished) {
            return;
        }
        anyFinished = false;
        for (Row row : rows) {
            Episode finished = row.finished;
            if (finished != null) {
                row.finished = null;
                consumer.accept(finished);
            }
        }
    }

    /** Whether the episode is cheap to come back to. {@code repeats} is false once a replay has gone astray. */
    boolean canSuspend(int row, boolean repeats) {
        return rows[row].state != null || collector.length(row) <= (repeats ? LONGEST_CHEAP_REPLAY : 0);
    }

    /** Notes where the episode is, so that the row's environment may play others until {@link #resume}. */
    void suspend(int row) {
        rows[row].away = true;
        if (rows[row].state == null) {
            rows[row].observationHash = observationHash(row);
        } else {
            rows[row].saved = Snapshot.of(state -> syncEnvironment(row, state));
        }
    }

    /** After a restore, {@link #resume} must follow. */
    void sync(State state) {
        runSteps = state.sync("steps", runSteps);
        collector.sync(state);
        for (int index = 0; index < rows.length; index++) {
            Row row = rows[index];
            State own = state.child(Integer.toString(index));
            row.episode = own.sync("episode", row.episode);
            collector.limit(index, limit(index));
            if (row.state == null) {
                row.actions.sync(own);
                row.observationHash = own.sync("observation_hash", observationHash(index));
                row.away = state.restoring();
            } else {
                syncEnvironment(index, own.child("environment"));
            }
        }
    }

    /** Brings a shard's rows back to their suspended or restored episodes. A row that fails to get there is left idle. */
    void resume(int from, int to) {
        boolean[] active = steps.active();
        try {
            for (int row = from; row < to; row++) {
                active[row] = rows[row].away && rewind(row);
            }
            for (int step = 0; sendLogged(from, to, step); step++) {
                environment.step(from, to, steps);
                for (int row = from; row < to; row++) {
                    active[row] &= !steps.terminated()[row] && !steps.truncated()[row];
                }
            }
        } catch (Throwable e) {
            throw failure("in the replay " + place(from), e);
        }
        for (int row = from; row < to; row++) {
            active[row] = !rows[row].away;
            rows[row].away = false;
        }
    }

    /** Restores a saved state, or resets the row and returns true: its actions are still to be replayed. */
    private boolean rewind(int index) {
        Row row = rows[index];
        if (row.state != null) {
            Objects.requireNonNull(row.saved).restore(row.state);
            row.away = false;
            return false;
        }
        environment.reset(index, Rng.derive(row.seed, row.episode), steps);
        return true;
    }

    /** Gives each replaying row its next action, and returns whether any has one. A row without one has arrived, or failed to. */
    private boolean sendLogged(int from, int to, int step) {
        boolean[] active = steps.active();
        int sent = 0;
        for (int row = from; row < to; row++) {
            if (active[row] && rows[row].actions.read(step, steps.actions(), row)) {
                active[row] = collector.allowsAction(row);
                sent += active[row] ? 1 : 0;
            } else if (active[row]) {
                active[row] = false;
                rows[row].away = observationHash(row) != rows[row].observationHash;
            }
        }
        spec.environments().extraSteps().add(ExtraSteps.Purpose.REPLAY, sent);
        return sent > 0;
    }

    private int limit(int row) {
        return staggers && rows[row].episode == 0 ? (int) Math.ceilDiv((row + 1L) * stepLimit, rows.length) : stepLimit;
    }

    private void syncEnvironment(int row, State state) {
        try {
            Objects.requireNonNull(rows[row].state).sync(state);
        } catch (Throwable e) {
            throw e instanceof BellmanException own
                    ? own
                    : failure("in sync at step " + collector.length(row) + " " + place(row), e);
        }
    }

    private int observationHash(int row) {
        return hash(spec.spaces().observations(), steps.observation(row));
    }

    /** A record's own hash would depend on the identity of its arrays and enums. */
    @SuppressWarnings("unchecked") // It is a value of that space.
    private static int hash(Space<?> space, Object observation) {
        if (!(space instanceof RecordSpace)) {
            return Arrays.deepHashCode(new Object[] {observation});
        }
        Tensor packed = space.batch(1);
        ((Space<Object>) space).write(observation, packed, 0);
        return Arrays.hashCode(packed.floats());
    }
}
