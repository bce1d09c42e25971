package dev.bellman.core.loop;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.EnvironmentPool;
import dev.bellman.core.config.ExtraSteps;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.policy.Chooser;
import dev.bellman.core.policy.Model;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Plays episodes with a policy. Each episode follows from the seed and its own number, and all are played to their end, so
 * the result neither depends on the number of copies nor favours short episodes.
 */
public final class Evaluator implements AutoCloseable {
    private final Configuration configuration;
    private final Model model;
    private final Task task;
    private final Crew crew;
    private final Transitions batch;
    private final Chooser chooser;
    private final Environment<?, ?>[] environments;
    private final Lane[] lanes;
    private final Rng[] randoms;
    private final int[] numbers;
    private final BooleanSupplier interrupted;
    private final @Nullable Watcher watcher;

    private Evaluator(
            Configuration configuration,
            Model model,
            int copies,
            BooleanSupplier interrupted,
            @Nullable Watcher watcher) {
        this.configuration = configuration;
        this.model = model;
        this.task = configuration.recipe().task().withCopies(copies);
        this.batch = Transitions.allocate(task);
        this.chooser = new Chooser(model, batch.observations(), batch.masks());
        this.crew = new Crew(copies, watcher == null ? configuration.run().threadCount() : 1);
        this.environments = new Environment<?, ?>[copies];
        this.lanes = new Lane[copies];
        this.randoms = new Rng[copies];
        this.numbers = new int[copies];
        this.interrupted = interrupted;
        this.watcher = watcher;
    }

    /** An evaluator that takes {@code copies} from the pool while it plays, and gives up once {@code interrupted} is true. */
    public static Evaluator of(Configuration configuration, Model model, int copies, BooleanSupplier interrupted) {
        return new Evaluator(configuration, model, copies, interrupted, null);
    }

    /** An evaluator that plays one episode after another, on the caller's thread, in front of {@code watcher}. */
    public static Evaluator watched(
            Configuration configuration, Model model, Watcher watcher, BooleanSupplier interrupted) {
        return new Evaluator(configuration, model, 1, interrupted, watcher);
    }

    /** The seed of the episodes that measure a result. No other stream of the run with {@code runSeed} shares them. */
    public static long freshSeed(long runSeed) {
        return Rng.derive(runSeed, "result");
    }

    public Evaluation evaluate(int episodes, long seed) {
        return evaluate(EvaluationSize.exactly(configuration, episodes), seed);
    }

    public Evaluation evaluate(EvaluationSize size, long seed) {
        return play(size, seed).summarize();
    }

    Scoreboard play(EvaluationSize size, long seed) {
        EnvironmentPool pool = configuration.environments();
        Arrays.setAll(environments, _ -> pool.take());
        try {
            Arrays.setAll(
                    lanes, i -> new Lane(environments[i], model.preprocessing(), task, batch, i, size.stepLimit()));
            Scoreboard played = new Scoreboard(size.mostEpisodes());
            for (int end = size.next(0, 0); end > played.episodes(); end = size.next(end, played.steps())) {
                playOn(played, end, seed);
            }
            return played;
        } catch (BellmanException e) {
            throw e;
        } catch (Throwable e) {
            throw new Culprit(model, Optional.empty())
                    .failure(
                            watcher == null
                                    ? configuration.recipe().algorithm()
                                    : configuration.scenario().choice(),
                            "in an evaluation",
                            e);
        } finally {
            Arrays.stream(environments).forEach(pool::giveBack);
        }
    }

    @Override
    public void close() {
        crew.close();
    }

    private void playOn(Scoreboard played, int episodes, long seed) {
        int first = played.episodes();
        AtomicInteger next = new AtomicInteger(first + lanes.length);
        IntConsumer play = copy -> {
            if (numbers[copy] < episodes) {
                step(copy);
                if (!lanes[copy].isPlaying()) {
                    played.add(numbers[copy], lanes[copy].episode(0));
                    start(copy, next.getAndIncrement(), episodes, seed);
                }
                lanes[copy].advance();
            }
        };
        crew.run(
                copy -> {
                    start(copy, first + copy, episodes, seed);
                    lanes[copy].advance();
                },
                () -> {});
        long steps = 0;
        try {
            // Each finished episode draws one more number, so this many draws mean that all have finished.
            while (next.get() < episodes + lanes.length) {
                RunInterruptedException.check(interrupted);
                chooser.run();
                for (int copy = 0; copy < lanes.length; copy++) {
                    if (numbers[copy] < episodes) {
                        chooser.choose(copy, randoms[copy], batch.actions());
                        steps++;
                    }
                }
                crew.run(play, () -> {});
            }
        } finally {
            configuration
                    .environments()
                    .extraSteps()
                    .add(watcher == null ? ExtraSteps.Purpose.EVALUATION : ExtraSteps.Purpose.VIDEO, steps);
        }
    }

    private void start(int copy, int number, int episodes, long seed) {
        numbers[copy] = number;
        if (number >= episodes) {
            return;
        }
        long episodeSeed = Rng.derive(seed, number);
        randoms[copy] = new Rng(Rng.derive(episodeSeed, "policy"));
        Object observation;
        try {
            observation = lanes[copy].start(episodeSeed);
        } catch (Throwable e) {
            throw failure("at the reset", copy, e);
        }
        if (watcher != null) {
            watcher.started(number, environments[copy], observation);
        }
    }

    private void step(int copy) {
        Object action = lanes[copy].action();
        Step<Object> step;
        try {
            step = lanes[copy].step(action);
        } catch (Throwable e) {
            throw failure("at step " + (lanes[copy].length() + 1), copy, e);
        }
        if (watcher != null) {
            watcher.stepped(environments[copy], action, step, batch.truncated()[copy]);
        }
    }

    private BellmanException failure(String when, int copy, Throwable cause) {
        return new Culprit(model, Optional.empty())
                .failure(
                        configuration.scenario().choice(),
                        when + " of evaluation episode " + (numbers[copy] + 1),
                        cause);
    }
}
