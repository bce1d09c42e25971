package dev.bellman.core.loop;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.EvalSettings;
import dev.bellman.core.config.RunSettings;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.policy.Model;
import dev.bellman.core.store.Snapshot;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Evaluates the policy now and then, keeps the best, and decides when the pass mark is reached. It never affects learning. */
final class Selector implements Stateful, AutoCloseable {
    /** How many standard errors a confirmed mean must lie above the pass mark, so that fresh episodes, which err as much, agree. */
    private static final double MARGIN = 3;

    private final Configuration configuration;
    private final EvalSettings settings;
    private final Model model;
    private final BooleanSupplier interrupted;
    private final OptionalDouble passMark;
    private @Nullable Evaluator evaluator;

    private long nextStep;
    private @Nullable Snapshot best;
    private double bestReturn = Double.NEGATIVE_INFINITY;
    private long bestStep;
    private boolean passed;

    Selector(Configuration configuration, Model model, BooleanSupplier interrupted) {
        RunSettings run = configuration.run();
        this.configuration = configuration;
        this.settings = run.eval();
        this.model = model;
        this.interrupted = interrupted;
        this.passMark =
                run.steps().isEmpty() && run.stopAtPassMark() ? configuration.passMark() : OptionalDouble.empty();
        this.nextStep = after(0);
    }

    boolean isDue(long steps) {
        return steps >= nextStep;
    }

    /** Whether training should end because it has passed. */
    boolean hasPassed() {
        return passed && passMark.isPresent();
    }

    Optional<Candidate> best() {
        return Optional.ofNullable(best).map(policy -> new Candidate(policy, bestStep));
    }

    /** Evaluates the policy that the model holds, of which {@code current} is a copy. Changes nothing if it is interrupted. */
    Evaluation evaluate(Candidate current) {
        Evaluation evaluation = compare();
        passed = passMark.isPresent() && evaluation.meanReturn() >= passMark.getAsDouble() && confirms(current.steps());
        if (passed || evaluation.meanReturn() >= bestReturn) {
            best = current.policy();
            bestReturn = evaluation.meanReturn();
            bestStep = current.steps();
        }
        nextStep = after(current.steps());
        return evaluation;
    }

    /** The better of the best so far and {@code last}, which the model holds. */
    Candidate deliver(Candidate last) {
        return best().filter(
                        earlier -> earlier.steps() < last.steps() && compare().meanReturn() < bestReturn)
                .orElse(last);
    }

    /** Measures the policy that the model holds, on episodes that picked no policy. */
    Evaluation measure() {
        return evaluator()
                .evaluate(
                        settings.finalEpisodes(),
                        Evaluator.freshSeed(configuration.run().seed()));
    }

    /** Restoring passes the best policy through the model, so the model's own state must be restored afterwards. */
    @Override
    public void sync(State state) {
        nextStep = state.sync("next_step", nextStep);
        bestReturn = state.sync("best_return", bestReturn);
        bestStep = state.sync("best_step", bestStep);
        passed = state.sync("passed", passed);
        if (best != null && !state.restoring()) {
            best.save(state.child("best"));
        } else if (bestStep > 0) {
            state.sync("best", model);
            best = Snapshot.of(model);
        }
    }

    /** Drops what a state restored at {@code steps} owes to settings that have since changed. Otherwise it changes nothing. */
    void followSettings(long steps) {
        if (settings.everySteps() == 0) {
            nextStep = Long.MAX_VALUE;
            best = null;
            bestReturn = Double.NEGATIVE_INFINITY;
            bestStep = 0;
        }
        nextStep = Math.min(nextStep, after(steps));
        passed &= bestReturn >= passMark.orElse(Double.NEGATIVE_INFINITY);
    }

    @Override
    public void close() {
        if (evaluator != null) {
            evaluator.close();
        }
    }

    /** Every policy plays the same episodes, which makes their differences far less noisy. */
    private Evaluation compare() {
        return evaluator()
                .evaluate(settings.episodes(), Rng.derive(configuration.run().seed(), "selection"));
    }

    private boolean confirms(long steps) {
        Evaluation more = evaluator()
                .evaluate(
                        settings.finalEpisodes(),
                        Rng.derive(Rng.derive(configuration.run().seed(), "confirmation"), steps));
        return more.meanReturn() - MARGIN * more.standardError() >= passMark.orElseThrow();
    }

    private long after(long steps) {
        return settings.everySteps() == 0
                ? Long.MAX_VALUE
                : (steps / settings.everySteps() + 1) * settings.everySteps();
    }

    private Evaluator evaluator() {
        if (evaluator == null) {
            evaluator = Evaluator.of(
                    configuration, model, Math.max(settings.episodes(), settings.finalEpisodes()), interrupted);
        }
        return evaluator;
    }
}
