package dev.bellman.core.loop;

import dev.bellman.api.State;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.VectorEnvironment;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.collect.EnvironmentCopies;
import dev.bellman.core.collect.StreamAgent;
import dev.bellman.core.collect.VectorRunner;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.EnvironmentPool;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.policy.Model;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One round of an agent in training: act, step the environments while it learns, observe. */
final class AgentLoop implements LearningLoop {
    private final Agent agent;
    private final Listener listener;
    private final Consumer<Episode> finished;
    private final Supplier<List<String>> changes;
    private final long lastStep;
    private final EnvironmentPool pool;
    private final VectorEnvironment<?, ?> environment;
    private final Collector collector;
    private final TrainingEpisodes episodes;
    private final VectorRunner runner;
    private final @Nullable TrainingGames games;
    private final @Nullable StreamAgent streams;
    private final boolean learnsBeforeSteps;
    private final Runnable besideSteps;
    private boolean repeats = true;
    private boolean closed;

    /** {@code changes} are those to the environment's settings since a state that is being restored was stored. */
    AgentLoop(
            Configuration configuration,
            LearnerState learning,
            Listener listener,
            Consumer<Episode> finished,
            Supplier<List<String>> changes) {
        Model model = learning.model();
        this.listener = listener;
        this.finished = finished;
        this.changes = changes;
        agent = (Agent) learning.learner();
        learnsBeforeSteps = model.backend().hasOwnThreads();
        besideSteps = learnsBeforeSteps ? () -> {} : agent::learn;
        lastStep = configuration.run().lastStep();
        pool = configuration.environments();
        Spaces spaces = model.agentConfig().spaces();
        games = spaces.game().isPresent() ? new TrainingGames(configuration, learning) : null;
        environment = games == null ? pool.take(learning.task().copies()) : games.rows();
        collector = games == null
                ? new Collector(
                        spaces,
                        model.preprocessing(),
                        learning.task(),
                        configuration.stepLimit().orElse(Integer.MAX_VALUE))
                : Collector.ofStreams(spaces, model.preprocessing(), learning.task());
        streams = games == null ? null : new StreamAgent(agent, collector);
        collector.learnWith(model.agentConfig().algorithm().provider());
        episodes = new TrainingEpisodes(configuration, model, environment, collector);
        runner = new VectorRunner(environment, collector, episodes, model.pool());
        runner.start();
        teach();
    }

    @Override
    public void advance() {
        Transitions step = collector.transitions();
        if (streams == null) {
            agent.act(step.observations(), step.masks(), step.actions(), collector);
        }
        episodes.count(streams == null ? collector.rows() : streams.act());
        if (learnsBeforeSteps) {
            agent.learn();
        }
        runner.step(besideSteps);
        if (streams == null) {
            agent.observe(step);
        } else {
            streams.observe();
        }
        collector.advance();
        teach();
        episodes.drainFinished(finished);
        if (games != null) {
            games.reach(steps());
        }
    }

    @Override
    public long steps() {
        return episodes.runSteps();
    }

    @Override
    public long lastStep() {
        return lastStep;
    }

    @Override
    public boolean isDone() {
        return steps() >= lastStep;
    }

    @Override
    public boolean canLend() {
        return lendable().findAny().isPresent();
    }

    /** Only plain copies are ever short: a vector environment gives evaluation rows of its own. */
    @Override
    public void lend(int most, Runnable evaluation) {
        if (games != null) {
            games.lend(evaluation, this::resumeEpisodes);
            return;
        }
        int[] rows = canLend() ? lendable().limit(most).toArray() : new int[] {0};
        List<Environment<?, ?>> lent = IntStream.of(rows)
                .<Environment<?, ?>>mapToObj(((EnvironmentCopies) environment).copies()::get)
                .toList();
        IntStream.of(rows).forEach(episodes::suspend);
        lent.forEach(pool::giveBack);
        try {
            evaluation.run();
        } catch (RunInterruptedException e) {
            // A checkpoint follows.
            reclaim(lent);
            throw e;
        }
        reclaim(lent);
    }

    @Override
    public void sync(State state) {
        episodes.sync(state);
        if (games != null && streams != null) {
            state.sync("games", games);
            state.sync("streams", streams);
        }
        long lost = state.restoring() ? resumeEpisodes() : 0;
        if (lost > 0) {
            listener.notice(
                    changes.get().isEmpty()
                            ? "The environment did not repeat its episode from the same seed and actions, so " + lost
                                    + " of its copies start a new one and this run will differ from an unbroken one. Unless its code has changed, rl check finds the cause."
                            : "The episodes under way start anew, since " + String.join("; ", changes.get()) + ".");
        }
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            if (games == null) {
                pool.giveBack(environment);
            } else {
                games.close();
            }
        }
    }

    private IntStream lendable() {
        return IntStream.range(0, collector.rows()).filter(row -> episodes.canSuspend(row, repeats));
    }

    private void reclaim(List<Environment<?, ?>> lent) {
        lent.forEach(pool::reclaim);
        if (resumeEpisodes() > 0 && repeats) {
            repeats = false;
            listener.notice(
                    "The environment did not repeat its episode from the same seed and actions after an evaluation,"
                            + " so a new one starts. Evaluations now wait for an episode's end. rl check finds the cause.");
        }
    }

    /** Returns how many rows had to give up their episode for a new one. */
    private long resumeEpisodes() {
        if (games != null) {
            return games.resume(collector, runner);
        }
        runner.forEachShard(episodes::resume);
        int[] lost = IntStream.range(0, collector.rows())
                .filter(row -> !collector.isPlaying(row))
                .toArray();
        Tensor states = agent.recurrentState();
        if (states != null) {
            IntStream.of(lost)
                    .forEach(row ->
                            Arrays.fill(states.floats(), row * states.rowSize(), (row + 1) * states.rowSize(), 0));
        }
        runner.start();
        return lost.length;
    }

    private void teach() {
        for (int row = 0; collector.learns() && row < collector.rows(); row++) {
            try {
                if (collector.isDeciding(row)) {
                    collector.teach(row);
                }
            } catch (Throwable e) {
                throw episodes.failure("at step " + collector.length(row) + " " + episodes.place(row), e);
            }
        }
    }
}
