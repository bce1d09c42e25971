package dev.bellman.core.loop;

import dev.bellman.api.BellmanException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.Step;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.Scenario;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.policy.Chooser;
import dev.bellman.core.policy.Model;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Plays episodes with a policy. Each episode follows from the seed and its own number, and all are played to their end, so
 * the result neither depends on the number of copies nor favours short episodes.
 */
public final class Evaluator implements AutoCloseable {
    private final Scenario scenario;
    private final Environments environments;
    private final Transitions batch;
    private final Chooser chooser;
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
        Task task = configuration.recipe().task().withCopies(copies);
        this.scenario = configuration.scenario();
        this.batch = Transitions.allocate(task);
        this.chooser = new Chooser(model, batch.observations(), batch.masks());
        this.environments = new Environments(
                scenario, copies, watcher == null ? configuration.run().threadCount() : 1);
        this.lanes = new Lane[copies];
        this.randoms = new Rng[copies];
        this.numbers = new int[copies];
        this.interrupted = interrupted;
        this.watcher = watcher;
        Arrays.setAll(
                lanes,
                i -> new Lane(
                        environments.get(i), model.preprocessing(), task, batch, i, configuration.evalStepLimit()));
    }

    /** An evaluator for up to {@code mostEpisodes} at a time, which gives up once {@code interrupted} is true. */
    public static Evaluator of(
            Configuration configuration, Model model, int mostEpisodes, BooleanSupplier interrupted) {
        return new Evaluator(
                configuration,
                model,
                Math.min(mostEpisodes, configuration.run().eval().copies()),
                interrupted,
                null);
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
        Scoreboard played = new Scoreboard(episodes);
        AtomicInteger next = new AtomicInteger();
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
        for (int copy = 0; copy < lanes.length; copy++) {
            start(copy, next.getAndIncrement(), episodes, seed);
            lanes[copy].advance();
        }
        // Each finished episode draws one more number, so this many draws mean that all have finished.
        while (next.get() < episodes + lanes.length) {
            RunInterruptedException.check(interrupted);
            chooser.run();
            for (int copy = 0; copy < lanes.length; copy++) {
                if (numbers[copy] < episodes) {
                    chooser.choose(copy, randoms[copy], batch.actions());
                }
            }
            environments.crew().run(play, () -> {});
        }
        return played.summarize();
    }

    @Override
    public void close() {
        environments.close();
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
        } catch (RuntimeException | LinkageError e) {
            throw failure("at the reset", copy, e);
        }
        if (watcher != null) {
            watcher.started(number, environments.get(copy), observation);
        }
    }

    private void step(int copy) {
        Object action = lanes[copy].action();
        Step<Object> step;
        try {
            step = lanes[copy].step(action);
        } catch (RuntimeException | LinkageError e) {
            throw failure("at step " + (lanes[copy].length() + 1), copy, e);
        }
        if (watcher != null) {
            watcher.stepped(environments.get(copy), action, step, batch.truncated()[copy]);
        }
    }

    private BellmanException failure(String when, int copy, Throwable cause) {
        return scenario.choice().plugin().failure(when + " of evaluation episode " + (numbers[copy] + 1), cause);
    }
}
