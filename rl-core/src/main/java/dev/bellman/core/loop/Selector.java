package dev.bellman.core.loop;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.EvalSettings;
import dev.bellman.core.config.ExtraSteps;
import dev.bellman.core.config.RunSettings;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.policy.Model;
import dev.bellman.core.store.Snapshot;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** Evaluates the policy now and then, keeps the best, and decides when the pass mark is reached. It never affects learning. */
final class Selector implements Stateful, AutoCloseable {
    /** How many standard errors a confirmed mean must lie above the pass mark, so that fresh episodes, which err as much, agree. */
    private static final double MARGIN = 3;

    private static final long USUAL_INTERVAL = 10_000;
    /** By default, training goes on for this many times an evaluation's steps, unless that is long beside the run. */
    private static final int TRAINING_PER_EVALUATION = 4;

    private final Configuration configuration;
    private final EvalSettings settings;
    private final Model model;
    private final Scorer scorer;
    private final DoubleSupplier sampledReturn;
    private final OptionalDouble passMark;
    private final long selectionSeed;
    private long nextStep;
    private @Nullable Snapshot best;
    private double bestReturn = Double.NEGATIVE_INFINITY;
    private long bestStep;
    private boolean bestSamples;
    private boolean latestSamples;
    private Scorer.@Nullable Scored latest;
    private boolean passed;
    private final RareReturns rareReturns = new RareReturns();
    private boolean thorough;

    /** {@code sampledReturn} is what the policy might score by sampling, judging by its latest training episodes. */
    Selector(Configuration configuration, Model model, DoubleSupplier sampledReturn, BooleanSupplier interrupted) {
        RunSettings run = configuration.run();
        this.configuration = configuration;
        this.settings = run.eval();
        this.model = model;
        this.scorer = new Scorer(configuration, model, interrupted);
        this.sampledReturn = sampledReturn;
        this.passMark =
                run.steps().isEmpty() && run.stopAtPassMark() ? configuration.passMark() : OptionalDouble.empty();
        // Every policy plays the same episodes, which makes their differences far less noisy.
        this.selectionSeed = Rng.derive(run.seed(), "selection");
        this.nextStep = after(0, 0);
    }

    void countTrainingEpisode(double score) {
        rareReturns.add(score);
    }

    boolean isDue(long steps) {
        return steps >= nextStep;
    }

    /** Whether training should end because it has passed. */
    boolean hasPassed() {
        return passed && passMark.isPresent();
    }

    /** Whether a policy that is not evaluated should sample: as the latest that was. */
    boolean samples() {
        return settings.sample().orElse(latestSamples);
    }

    Optional<Candidate> best() {
        return Optional.ofNullable(best)
                .map(policy -> new Candidate(policy, bestStep, settings.sample().orElse(bestSamples)));
    }

    /** Evaluates the policy that the model holds, of which {@code current} is a copy. Changes nothing if it is interrupted. */
    Evaluation evaluate(Candidate current) {
        ExtraSteps extra = configuration.environments().extraSteps();
        long before = extra.get(ExtraSteps.Purpose.EVALUATION);
        heedRareReturns();
        Scorer.Scored scored = compare(current, sampledReturn.getAsDouble());
        passed = passes(scored);
        if (passed || scored.evaluation().meanReturn() >= bestReturn) {
            keep(scored);
        }
        latest = scored;
        latestSamples = scored.candidate().samples();
        nextStep = after(current.steps(), extra.get(ExtraSteps.Purpose.EVALUATION) - before);
        return scored.evaluation();
    }

    /**
     * Scores a restored best policy again, since the environment, its code or the settings may have changed. If none has,
     * nothing changes. It leaves that policy in the model.
     */
    void rescore(Candidate stored) {
        if (bestReturn == Double.NEGATIVE_INFINITY) {
            return;
        }
        stored.policy().restore(model);
        Scorer.Scored scored = new Scorer.Scored(
                stored,
                scorer.play(stored, EvaluationSize.ofSelection(configuration, bestStep, thorough), selectionSeed));
        if (scored.evaluation().meanReturn() != bestReturn && settings.sample().isEmpty() && model.isStochastic()) {
            scored = compare(stored, Double.POSITIVE_INFINITY);
        }
        passed = passed && (passMark.isEmpty() || passes(scored));
        keep(scored);
    }

    /** The better of the best so far and {@code last}, which the model holds. */
    Candidate pick(Candidate last) {
        Optional<Candidate> kept = best();
        if (kept.isEmpty() || bestStep == last.steps()) {
            return kept.orElse(last);
        }
        heedRareReturns();
        Scorer.Scored scored = latest != null && latest.candidate().steps() == last.steps()
                ? latest
                : compare(last, sampledReturn.getAsDouble());
        latestSamples = scored.candidate().samples();
        return scored.evaluation().meanReturn() < bestReturn ? kept.get() : scored.candidate();
    }

    /** Measures a policy on fresh episodes, which may show a gain from sampling that the few before did not. It stays in the model. */
    Scorer.Scored measure(Candidate picked, EvaluationSize size) {
        picked.policy().restore(model);
        long seed = Evaluator.freshSeed(configuration.run().seed());
        // So few episodes would miss the rare return that sampling risks.
        Scorer.Scored scored = picked.samples() || rareReturns.occur()
                ? new Scorer.Scored(picked, scorer.play(picked, size, seed))
                : scorer.choose(picked, size, seed, sampledReturn.getAsDouble());
        model.setSamples(scored.candidate().samples());
        return scored;
    }

    /** Restoring passes the best policy through the model, so the model's own state must be restored afterwards. */
    @Override
    public void sync(State state) {
        nextStep = state.sync("next_step", nextStep);
        bestReturn = state.sync("best_return", bestReturn);
        bestStep = state.sync("best_step", bestStep);
        passed = state.sync("passed", passed);
        if (state.format() > 1) {
            bestSamples = state.sync("best_samples", bestSamples);
            latestSamples = state.sync("latest_samples", latestSamples);
            thorough = state.sync("thorough", thorough);
            state.sync("returns", rareReturns);
        }
        if (best != null && !state.restoring()) {
            best.save(state.child("best"));
        } else if (bestStep > 0) {
            state.sync("best", model);
            best = Snapshot.of(model);
        }
    }

    /** Drops what a state restored at {@code steps} owes to settings that have since changed. Otherwise it changes nothing. */
    void followSettings(long steps) {
        if (after(0, 0) == Long.MAX_VALUE) {
            nextStep = Long.MAX_VALUE;
            forget();
        }
        nextStep = Math.min(nextStep, after(steps, steps));
    }

    /** Drops the best policy, so that the last is delivered. */
    void forget() {
        best = null;
        bestReturn = Double.NEGATIVE_INFINITY;
        bestStep = 0;
        latestSamples = false;
        passed = false;
    }

    @Override
    public void close() {
        scorer.close();
    }

    private Scorer.Scored compare(Candidate candidate, double promise) {
        return scorer.choose(
                candidate,
                EvaluationSize.ofSelection(configuration, candidate.steps(), thorough),
                selectionSeed,
                promise);
    }

    /** A score from a few episodes says nothing once returns have turned out to have rare extremes. */
    private void heedRareReturns() {
        if (!thorough && settings.episodes().isEmpty() && rareReturns.occur()) {
            thorough = true;
            bestReturn = Double.NEGATIVE_INFINITY;
        }
    }

    private void keep(Scorer.Scored scored) {
        best = scored.candidate().policy();
        bestStep = scored.candidate().steps();
        bestSamples = scored.candidate().samples();
        bestReturn = scored.evaluation().meanReturn();
    }

    private boolean passes(Scorer.Scored scored) {
        if (passMark.isEmpty() || scored.evaluation().meanReturn() < passMark.getAsDouble()) {
            return false;
        }
        long steps = scored.candidate().steps();
        Evaluation more = scorer.play(
                scored.candidate(),
                EvaluationSize.ofResult(configuration, steps),
                Rng.derive(Rng.derive(configuration.run().seed(), "confirmation"), steps));
        return more.meanReturn() - MARGIN * more.standardError() >= passMark.getAsDouble();
    }

    /** When the next evaluation is due, after one at {@code steps} that took {@code cost} steps. */
    private long after(long steps, long cost) {
        long interval = settings.everySteps().orElse(USUAL_INTERVAL);
        // While a pass mark may end the run, a late evaluation costs training steps.
        long longestPause = steps / (passMark.isPresent() ? 10 : 4);
        long pause = settings.everySteps().isPresent() ? 0 : Math.min(cost * TRAINING_PER_EVALUATION, longestPause);
        return interval == 0 ? Long.MAX_VALUE : ((steps + pause) / interval + 1) * interval;
    }
}
