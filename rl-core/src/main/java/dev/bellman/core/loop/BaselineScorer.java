package dev.bellman.core.loop;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.env.Baselines;
import dev.bellman.api.env.Environment;
import dev.bellman.api.game.Opponent;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.EnvironmentPool;
import dev.bellman.core.config.RunSettings;
import dev.bellman.core.event.BaselineScore;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.game.Contestant;
import dev.bellman.core.policy.Model;
import dev.bellman.core.settings.Suggestions;
import dev.bellman.store.Failures;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** Plays a result's episodes again at random, with the environment's rules and with the program's, on the copies that are idle. */
public final class BaselineScorer {
    private static final long LEAST_BUDGET = 30_000;
    private static final long LEAST_RANDOM_BUDGET = 15_000;

    private final Configuration configuration;
    private final Model model;
    private final Map<String, Function<Object, Object>> given;
    private final Consumer<String> notices;
    private final BooleanSupplier interrupted;

    /** {@code given} are the program's rules, which replace any of the same name. */
    public BaselineScorer(
            Configuration configuration,
            Model model,
            Map<String, Function<Object, Object>> given,
            Consumer<String> notices,
            BooleanSupplier interrupted) {
        this.configuration = configuration;
        this.model = model;
        this.given = given;
        this.notices = notices;
        this.interrupted = interrupted;
    }

    /** Random play first, then the rules by name. A baseline that fails is only a notice, since the policy is sound. */
    public Map<String, EvaluationStatistics> play(EvaluationStatistics policy, EvaluationSize size) {
        Map<String, EvaluationStatistics> played = new LinkedHashMap<>();
        RunSettings run = configuration.run();
        if (!run.eval().baselines().orElse(true)) {
            return played;
        }
        EnvironmentPool pool = configuration.evaluated().environments();
        boolean askedFor =
                run.eval().baselines().isPresent() || run.eval().finalEpisodes().isPresent();
        players().forEach((name, player) -> {
            // A rule is the comparison that counts. Random play, which nobody asked for, must not weigh on a slow
            // simulator.
            boolean sparing = !askedFor && !player.needsCopies();
            if (sparing && policy.episodes() == size.fewestEpisodes() && policy.steps() > size.budgetSteps()) {
                return;
            }
            long budget = sparing
                    ? Math.max(LEAST_RANDOM_BUDGET, policy.steps() / 8)
                    : Math.max(LEAST_BUDGET, 2 * policy.steps());
            int copies = Math.clamp(
                    player.needsCopies() ? pool.idleCopies() : pool.idle(),
                    1,
                    Math.min(run.eval().mostCopies(run.copies()), size.mostEpisodes()));
            try {
                played.put(
                        name,
                        new Evaluator(configuration, model, player, copies, interrupted, null)
                                .play(size.firstOf(policy.episodes(), budget), Evaluator.freshSeed(run.seed())));
            } catch (RunInterruptedException e) {
                throw e;
            } catch (BellmanException e) {
                notices.accept("The baseline '" + name + "' has no score. " + e.getMessage());
            }
        });
        return played;
    }

    /** An evaluator on which one baseline plays an episode after another, and tells {@code listener}. */
    public Evaluator watched(String name, StepListener listener) {
        Map<String, Player> players = players();
        Player player = players.get(name);
        if (player == null) {
            throw new InvalidInputException("There is no baseline " + Suggestions.quote(name) + ". These are: "
                    + String.join(", ", players.keySet()) + ".");
        }
        return new Evaluator(configuration, model, player, 1, interrupted, listener);
    }

    private Map<String, Player> players() {
        Map<String, Player> rules = new TreeMap<>();
        try {
            configuration
                    .evaluated()
                    .environments()
                    .use(BaselineScorer::offered)
                    .keySet()
                    .forEach(name -> rules.put(
                            name,
                            new Rule(
                                    copy -> Objects.requireNonNull(offered(copy).get(name), "the rule is gone"),
                                    Contestant.named(name))));
        } catch (RuntimeException e) {
            notices.accept(String.valueOf(configuration
                    .evaluated()
                    .choice()
                    .plugin()
                    .failure("to give its baselines", e)
                    .getMessage()));
        }
        given.forEach((name, rule) -> rules.put(name, Rule.given(rule)));
        Map<String, Player> players = new LinkedHashMap<>();
        players.put(BaselineScore.RANDOM, new RandomPlayer());
        players.putAll(rules);
        return players;
    }

    @SuppressWarnings("unchecked") // A rule is given only its environment's observations.
    private static Map<String, Function<Object, Object>> offered(Environment<?, ?> copy) {
        return copy instanceof Baselines<?, ?> rules ? ((Baselines<Object, Object>) rules).baselines() : Map.of();
    }

    private static final class RandomPlayer implements Player {
        @Override
        public void act(Collector collector, Rng[] randoms) {
            for (int row = 0; row < randoms.length; row++) {
                if (collector.isPlaying(row)) {
                    collector.chooseAtRandom(row, randoms[row]);
                }
            }
        }

        @Override
        public Contestant teammates() {
            return Opponent::random;
        }
    }

    /** It is asked for actions on one thread at a time, so a program's rule need not be thread-safe. */
    private static final class Rule implements Player {
        private final Function<Environment<?, ?>, Function<Object, Object>> ofCopy;
        private final Map<Integer, Function<Object, Object>> byRow = new ConcurrentHashMap<>();

        private final Contestant teammates;

        Rule(Function<Environment<?, ?>, Function<Object, Object>> ofCopy, Contestant teammates) {
            this.ofCopy = ofCopy;
            this.teammates = teammates;
        }

        static Rule given(Function<Object, Object> rule) {
            Object lock = new Object();
            return new Rule(_ -> rule, game -> (agent, _) -> {
                synchronized (lock) {
                    return rule.apply(game.observe(agent));
                }
            });
        }

        @Override
        public Contestant teammates() {
            return teammates;
        }

        @Override
        public boolean needsCopies() {
            return true;
        }

        @Override
        public void started(int row, Environment<?, ?> copy) {
            try {
                byRow.put(row, ofCopy.apply(copy));
            } catch (RuntimeException e) {
                throw failure(e);
            }
        }

        @Override
        public void act(Collector collector, Rng[] randoms) {
            try {
                byRow.forEach((row, rule) -> {
                    if (collector.isPlaying(row)) {
                        collector.choose(
                                row,
                                Objects.requireNonNull(
                                        rule.apply(collector.steps().observation(row)), "it returned null"));
                    }
                });
            } catch (RuntimeException | AssertionError | LinkageError e) {
                throw failure(e);
            }
        }

        private static BellmanException failure(Throwable cause) {
            return new BellmanException("The rule failed: " + Failures.describe(cause), cause);
        }
    }
}
