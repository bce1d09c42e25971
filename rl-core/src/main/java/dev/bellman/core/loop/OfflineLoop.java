package dev.bellman.core.loop;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.agent.OfflineLearner;
import dev.bellman.api.space.Box;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.DataSettings;
import dev.bellman.core.config.EvalSettings;
import dev.bellman.core.config.RunSettings;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.event.Listener;
import dev.bellman.core.policy.Model;
import dev.bellman.core.record.TrainingLog;
import dev.bellman.core.settings.Numerals;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Updates a learner from a log, which it holds. Each update counts as a step. */
final class OfflineLoop implements LearningLoop {
    private final RunSettings run;
    private final OfflineLearner learner;
    private final TrainingLog log;
    private boolean converged;

    /** {@code rules} are the program's baselines, one of which may be the log's source. */
    OfflineLoop(
            Configuration configuration,
            LearnerState learning,
            Map<String, Function<Object, Object>> rules,
            Listener listener,
            BooleanSupplier interrupted) {
        run = configuration.run();
        learner = (OfflineLearner) learning.learner();
        Model model = learning.model();
        log = run.data()
                .file()
                .map(file -> TrainingLog.read(file, model, interrupted))
                .orElseGet(() -> TrainingLog.of(
                        steps -> playRule(configuration, model, rules, steps, listener, interrupted), model));
        try {
            learner.open(log.training(), log.heldOut());
            describe(configuration, listener::notice);
        } catch (Throwable e) {
            log.close();
            throw learning.failure("to open the log", e);
        }
    }

    TrainingLog log() {
        return log;
    }

    @Override
    public void advance() {
        converged = learner.sweep();
    }

    @Override
    public long steps() {
        return learner.updates();
    }

    @Override
    public long lastStep() {
        return run.lastStep();
    }

    @Override
    public boolean isDone() {
        return steps() >= lastStep() || (converged && run.steps().isEmpty());
    }

    @Override
    public void sync(State state) {
        converged = state.sync("converged", converged);
        if (state.sync("log_checksum", log.checksum()) != log.checksum()) {
            throw new InvalidInputException(
                    "The log, or the way in which it is read, is not the one that this run learned from."
                            + " To go on with another, start a new run with --from.");
        }
    }

    /** On the training environment, and on episodes that no evaluation plays. */
    private static void playRule(
            Configuration configuration,
            Model model,
            Map<String, Function<Object, Object>> rules,
            StepListener steps,
            Listener listener,
            BooleanSupplier interrupted) {
        Configuration training =
                new Configuration(configuration.environmentSpec(), configuration.agentConfig(), Optional.empty());
        DataSettings data = configuration.run().data();
        int limit = training.stepLimit().orElse((int) Math.min(data.ruleSteps(), 10_000));
        new BaselineScorer(training, model, rules, listener::notice, interrupted)
                .watched(data.rule().orElseThrow(), steps)
                .play(
                        new EvaluationSize(
                                1,
                                (int) Math.min(data.ruleSteps(), EvalSettings.MOST_EPISODES),
                                data.ruleSteps(),
                                limit),
                        Rng.derive(configuration.run().seed(), "imitation"));
    }

    private void describe(Configuration configuration, Consumer<String> notices) {
        DataSettings data = run.data();
        notices.accept(String.format(
                Locale.ROOT,
                "The log has %,d rows in %,d episode%s, and %,d rows are held out.",
                log.rows(),
                log.episodes(),
                log.episodes() == 1 ? "" : "s",
                log.heldOut().size()));
        if (!configuration.hasEnvironment()) {
            notices.accept("With no environment, it shows "
                    + spaces(configuration.agentConfig().spaces(), data) + ".");
        }
        if (log.training().hasRewards() && log.unknownEndings() == log.episodes()) {
            notices.accept(
                    "No row is marked as terminated, so each episode's last counts as truncated. If the task itself ends there,"
                            + " name a column that says so with data.terminated.");
        }
    }

    private static String spaces(Spaces spaces, DataSettings data) {
        List<String> details = spaces.actions() instanceof Box box
                ? IntStream.range(0, box.shape().size())
                        .mapToObj(i -> Numerals.brief(box.low(i)) + " to " + Numerals.brief(box.high(i)))
                        .toList()
                : IntStream.range(0, data.actionLabels().size())
                        .mapToObj(i -> i + " is " + data.actionLabels().get(i))
                        .toList();
        return spaces + (details.isEmpty() ? "" : ": " + String.join(", ", details));
    }
}
