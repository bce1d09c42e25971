package dev.bellman.core.loop;

import com.google.common.collect.Sets;
import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.env.Environment;
import dev.bellman.api.game.Game;
import dev.bellman.api.game.GameEnvironment;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.collect.VectorRunner;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.PluginConfig;
import dev.bellman.core.game.GameRows;
import dev.bellman.core.game.PolicyPool;
import dev.bellman.store.Snapshot;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What training on a game holds: the copies, their rows, and the pool of earlier policies. */
final class TrainingGames implements Stateful, AutoCloseable {
    private final Configuration configuration;
    private final LearnerState learning;
    private final List<Environment<?, ?>> copies;
    private final PolicyPool pool;
    private final GameRows rows;

    TrainingGames(Configuration configuration, LearnerState learning) {
        PluginConfig<AlgorithmProvider<Record>> algorithm =
                configuration.agentConfig().algorithm();
        String refusal = algorithm.id() + " cannot work on "
                + configuration.environmentSpec().name() + ": ";
        if (!algorithm.provider().takesStreams()) {
            throw new InvalidInputException(refusal + "it does not take several agents.");
        }
        if (configuration.agentConfig().spaces().hasHiddenInformation()
                && !learning.model().isStochastic()) {
            throw new InvalidInputException(refusal
                    + "with hidden information a policy must sample its actions, or it can be exploited. Use ppo.");
        }
        this.configuration = configuration;
        this.learning = learning;
        copies = Stream.<Environment<?, ?>>generate(configuration.environments()::take)
                .limit(configuration.run().copies())
                .toList();
        Set<Game<?, ?>> games = Sets.newIdentityHashSet();
        if (!copies.stream().allMatch(copy -> games.add(((GameEnvironment<?, ?>) copy).game()))) {
            throw new InvalidInputException("Two copies of "
                    + configuration.environmentSpec().name() + " hold the same Game object; make a new one each time");
        }
        pool = new PolicyPool(learning.model());
        rows = new GameRows(
                copies,
                pool,
                Rng.derive(configuration.run().seed(), "games"),
                configuration.stepLimit().orElse(Integer.MAX_VALUE));
    }

    GameRows rows() {
        return rows;
    }

    /** A round has ended after so many steps. */
    void reach(long steps) {
        pool.reach(steps, learning::policy);
    }

    /** Leaves the copies idle while {@code evaluation} runs, and then restores their games for {@code resume}. */
    void lend(Runnable evaluation, Runnable resume) {
        Snapshot games = Snapshot.of(rows);
        copies.forEach(configuration.environments()::giveBack);
        try {
            evaluation.run();
        } finally {
            copies.forEach(configuration.environments()::reclaim);
            games.restore(rows);
            resume.run();
        }
    }

    /** After a restore, starts new games in the place of those that did not come back, and returns their number. */
    int resume(Collector collector, VectorRunner runner) {
        int[] lost = rows.reattach(collector.steps());
        if (lost.length > 0) {
            IntStream.of(lost).forEach(collector::abandon);
            runner.start();
        }
        return lost.length / configuration.agentConfig().spaces().agents();
    }

    @Override
    public void sync(State state) {
        state.sync("pool", pool);
        try {
            state.sync("copies", rows);
        } catch (BellmanException | UncheckedIOException e) {
            throw e;
        } catch (RuntimeException e) {
            throw configuration.environmentSpec().choice().plugin().failure("to save or restore a game", e);
        }
    }

    @Override
    public void close() {
        copies.forEach(configuration.environments()::giveBack);
        pool.close();
    }
}
