package dev.bellman.core.loop;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.ThreadPool;
import dev.bellman.api.agent.Task;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.VectorEnvironment;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.collect.EnvironmentCopies;
import dev.bellman.core.collect.VectorRunner;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.EnvironmentPool;
import dev.bellman.core.config.ExtraSteps;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.game.Contestant;
import dev.bellman.core.game.Opponents;
import dev.bellman.core.game.Seating;
import dev.bellman.core.policy.Model;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plays episodes with a policy. Each episode follows from the seed and its own number, and all are played to their end, so
 * the result neither favours short episodes nor, but for rounding, depends on the number of copies.
 */
public final class Evaluator {
    private final Configuration configuration;
    private final Model model;
    private final Task task;
    private final Player player;
    private final BooleanSupplier interrupted;
    private final @Nullable StepListener stepListener;
    private final Supplier<Optional<Contestant>> rival;

    Evaluator(
            Configuration configuration,
            Model model,
            Player player,
            int copies,
            BooleanSupplier interrupted,
            @Nullable StepListener stepListener) {
        this(configuration, model, player, copies, interrupted, stepListener, () -> Opponents.open(configuration));
    }

    private Evaluator(
            Configuration configuration,
            Model model,
            Player player,
            int copies,
            BooleanSupplier interrupted,
            @Nullable StepListener stepListener,
            Supplier<Optional<Contestant>> rival) {
        this.rival = rival;
        this.configuration = configuration;
        this.model = model;
        this.task = configuration.agentConfig().task().withCopies(copies);
        this.player = player;
        this.interrupted = interrupted;
        this.stepListener = stepListener;
    }

    /** An evaluator that takes {@code copies} from the pool while it plays, and gives up once {@code interrupted} is true. */
    public static Evaluator of(Configuration configuration, Model model, int copies, BooleanSupplier interrupted) {
        return new Evaluator(configuration, model, new PolicyPlayer(model, copies), copies, interrupted, null);
    }

    /** An evaluator that plays one episode after another, on the caller's thread, and tells {@code stepListener}. */
    public static Evaluator watched(
            Configuration configuration, Model model, StepListener stepListener, BooleanSupplier interrupted) {
        return new Evaluator(configuration, model, new PolicyPlayer(model, 1), 1, interrupted, stepListener);
    }

    /** The seed of the episodes that measure a result. No other stream of the run with {@code runSeed} shares them. */
    public static long freshSeed(long runSeed) {
        return Rng.derive(runSeed, "result");
    }

    /** This evaluator, with another opponent than the settings name for a game of several teams. */
    Evaluator against(Supplier<Contestant> other) {
        return new Evaluator(
                configuration, model, player, task.copies(), interrupted, stepListener, () -> Optional.of(other.get()));
    }

    public Evaluation evaluate(int episodes, long seed) {
        return evaluate(EvaluationSize.exactly(configuration, episodes), seed);
    }

    public Evaluation evaluate(EvaluationSize size, long seed) {
        return play(size, seed).summarize();
    }

    public EvaluationStatistics play(EvaluationSize size, long seed) {
        try (Seating seating = new Seating(configuration.evaluated().spaces(), rival.get(), player::teammates)) {
            return play(seating, size, seed);
        }
    }

    private EvaluationStatistics play(Seating seating, EvaluationSize size, long seed) {
        EnvironmentPool pool = configuration.evaluated().environments();
        VectorEnvironment<?, ?> environment = stepListener != null || player.needsCopies()
                ? pool.takeCopies(task.copies())
                : pool.take(task.copies());
        try {
            return new Play(environment, seating, size, seed).toEnd();
        } catch (BellmanException e) {
            throw e;
        } catch (Throwable e) {
            throw new PluginFailures(model, Optional.empty())
                    .failure(
                            stepListener == null
                                    ? configuration.agentConfig().algorithm()
                                    : configuration.evaluated().choice(),
                            "in an evaluation",
                            e);
        } finally {
            pool.giveBack(environment);
        }
    }

    /** One evaluation under way. */
    private final class Play implements VectorRunner.Episodes {
        private final VectorEnvironment<?, ?> environment;
        private final Seating seating;
        private final EvaluationSize size;
        private final long seed;
        private final Collector collector;
        private final EvaluationStatistics played;
        private final Rng[] randoms = new Rng[task.copies()];
        private final int[] numbers = new int[task.copies()];

        /** The rows that have been given an episode, and are still to start it. */
        private final boolean[] assigned = new boolean[task.copies()];

        private int nextNumber;
        private int end;

        Play(VectorEnvironment<?, ?> environment, Seating seating, EvaluationSize size, long seed) {
            this.seating = seating;
            this.environment = environment;
            this.size = size;
            this.seed = seed;
            collector = new Collector(model.agentConfig().spaces(), model.preprocessing(), task, size.stepLimit());
            played = new EvaluationStatistics(
                    size.mostEpisodes(),
                    seed == freshSeed(configuration.run().seed())
                            ? Optional.of(new StepStatistics(model.agentConfig().spaces()))
                            : Optional.empty());
        }

        EvaluationStatistics toEnd() {
            VectorRunner runner = new VectorRunner(
                    environment, collector, this, stepListener == null ? model.pool() : new ThreadPool(1));
            for (end = size.next(0, 0); end > played.episodes(); end = size.next(end, played.steps())) {
                while (played.episodes() < end) {
                    if (assignEpisodes()) {
                        runner.start();
                    }
                    RunInterruptedException.check(interrupted);
                    playRound(runner);
                }
            }
            return played;
        }

        /** In the order of the rows, since a row's rounding may depend on the others in its batch. Returns whether any row got one. */
        private boolean assignEpisodes() {
            int first = nextNumber;
            for (int row = 0; row < assigned.length && nextNumber < end; row++) {
                if (!collector.isPlaying(row)) {
                    assigned[row] = true;
                    numbers[row] = nextNumber++;
                }
            }
            return nextNumber > first;
        }

        private void playRound(VectorRunner runner) {
            int[] playing = IntStream.range(0, randoms.length)
                    .filter(collector::isPlaying)
                    .toArray();
            played.stepStatistics()
                    .ifPresent(
                            seen -> IntStream.of(playing).forEach(row -> seen.addObservation(collector.steps(), row)));
            player.act(collector, randoms);
            configuration
                    .environments()
                    .extraSteps()
                    .add(
                            stepListener == null || player.needsCopies()
                                    ? ExtraSteps.Purpose.EVALUATION
                                    : ExtraSteps.Purpose.VIDEO,
                            playing.length);
            runner.step(() -> {});
            played.stepStatistics()
                    .ifPresent(seen -> IntStream.of(playing).forEach(row -> seen.addAction(collector.steps(), row)));
            collector.advance();
        }

        @Override
        public OptionalLong next(int row) {
            if (!assigned[row]) {
                return OptionalLong.empty();
            }
            assigned[row] = false;
            if (task.game().isPresent()) {
                seating.seat(copy(row), numbers[row]);
            }
            long episodeSeed = Rng.derive(seed, numbers[row]);
            randoms[row] = new Rng(Rng.derive(episodeSeed, "policy"));
            return OptionalLong.of(episodeSeed);
        }

        @Override
        public void started(int row) {
            if (player.needsCopies()) {
                player.started(row, copy(row));
            }
            if (stepListener != null) {
                stepListener.started(numbers[row], copy(row), collector.steps());
            }
        }

        @Override
        public void stepped(int row) {
            if (stepListener != null) {
                stepListener.stepped(copy(row), collector.steps());
            }
            if (!collector.isPlaying(row)) {
                played.add(numbers[row], EpisodeMetrics.addTo(collector.episode(row, 0), environment, this));
            }
        }

        @Override
        public String place(int row) {
            return "of evaluation episode " + (numbers[row] + 1);
        }

        @Override
        public BellmanException failure(String when, Throwable cause) {
            return new PluginFailures(model, Optional.empty())
                    .failure(configuration.evaluated().choice(), when, cause);
        }

        private Environment<?, ?> copy(int row) {
            return ((EnvironmentCopies) environment).copies().get(row);
        }
    }
}
