package dev.bellman.core.loop;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.EvalSettings;
import dev.bellman.core.config.ExtraSteps;
import dev.bellman.core.config.RunSettings;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.game.Opponents;
import dev.bellman.core.policy.Model;
import dev.bellman.store.Snapshot;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** Evaluates the policy now and then, keeps the best, and decides when the pass mark is reached. It never affects learning. */
final class BestPolicyTracker implements Stateful {
    /** How many standard errors a confirmed mean must lie above the pass mark, so that fresh episodes, which err as much, agree. */
    private static final double MARGIN = 3;

    private static final long USUAL_INTERVAL = 10_000;
    /** With many copies, a policy hardly changes in fewer steps of each. */
    private static final long LEAST_ROUNDS = 32;
    /** By default, training goes on for this many times an evaluation's steps, unless that is long beside the run. */
    private static final int TRAINING_PER_EVALUATION = 4;

    private final Configuration configuration;
    private final EvalSettings settings;
    private final Model model;
    private final PolicyScorer scorer;
    private final Optional<GameScorer> game;
    private final Optional<Boolean> givenSamples;
    private final DoubleSupplier sampledReturn;
    private final OptionalDouble passMark;
    private final long selectionSeed;
    private long nextStep;
    private @Nullable Snapshot best;
    private double bestMerit = Double.NEGATIVE_INFINITY;
    private long bestStep;
    private boolean bestSamples;
    private boolean latestSamples;
    private PolicyScorer.@Nullable Scored latest;
    private boolean passed;
    private final RareReturns rareReturns = new RareReturns();
    private boolean thorough;

    /** {@code sampledReturn} is what the policy might score by sampling, judging by its latest training episodes. */
    BestPolicyTracker(
            Configuration configuration, Model model, DoubleSupplier sampledReturn, BooleanSupplier interrupted) {
        RunSettings run = configuration.run();
        this.configuration = configuration;
        this.settings = run.eval();
        this.model = model;
        this.scorer = new PolicyScorer(configuration, model, interrupted);
        this.game = Opponents.chosen(configuration).map(opponent -> new GameScorer(configuration, model, opponent));
        this.givenSamples = configuration.agentConfig().samples();
        // What a policy scores against itself promises nothing.
        this.sampledReturn = game.isPresent() ? () -> Double.NEGATIVE_INFINITY : sampledReturn;
        this.passMark = run.steps().isEmpty()
                        && run.stopAtPassMark()
                        && !configuration.agentConfig().spaces().hasHiddenInformation()
                ? configuration.passMark()
                : OptionalDouble.empty();
        // Every policy plays the same episodes, which makes their differences far less noisy.
        this.selectionSeed = Rng.derive(run.seed(), "selection");
        this.nextStep = after(0, 0);
    }

    void countTrainingEpisode(double score) {
        if (game.isEmpty()) {
            rareReturns.add(score);
        }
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
        return givenSamples.orElse(latestSamples);
    }

    Optional<PolicySnapshot> best() {
        return Optional.ofNullable(best)
                .map(policy -> new PolicySnapshot(policy, bestStep, givenSamples.orElse(bestSamples)));
    }

    /** Evaluates the policy that the model holds, of which {@code current} is a copy. Changes nothing if it is interrupted. */
    Evaluation evaluate(PolicySnapshot current) {
        ExtraSteps extra = configuration.environments().extraSteps();
        long before = extra.get(ExtraSteps.Purpose.EVALUATION);
        heedRareReturns();
        PolicyScorer.Scored scored = compare(current, sampledReturn.getAsDouble());
        passed = passes(scored);
        if (passed || scored.merit() >= bestMerit) {
            keep(scored);
        }
        latest = scored;
        latestSamples = scored.snapshot().samples();
        nextStep = after(current.steps(), extra.get(ExtraSteps.Purpose.EVALUATION) - before);
        return scored.evaluation();
    }

    /**
     * Scores a restored best policy again, since the environment, its code or the settings may have changed. If none has,
     * nothing changes. It leaves that policy in the model.
     */
    void rescore(PolicySnapshot stored) {
        if (bestMerit == Double.NEGATIVE_INFINITY
                || game.filter(GameScorer::rates).isPresent()) {
            return;
        }
        stored.policy().restore(model);
        PolicyScorer.Scored scored =
                rank(scorer.play(stored, EvaluationSize.ofSelection(configuration, bestStep, thorough), selectionSeed));
        if (scored.merit() != bestMerit && givenSamples.isEmpty() && model.isStochastic() && game.isEmpty()) {
            scored = compare(stored, Double.POSITIVE_INFINITY);
        }
        passed = passed && (passMark.isEmpty() || passes(scored));
        keep(scored);
    }

    /** The better of the best so far and {@code last}, which the model holds. */
    PolicySnapshot pick(PolicySnapshot last) {
        Optional<PolicySnapshot> kept = best();
        if (kept.isEmpty() || bestStep == last.steps()) {
            return kept.orElse(last);
        }
        heedRareReturns();
        PolicyScorer.Scored scored = latest != null && latest.snapshot().steps() == last.steps()
                ? latest
                : compare(last, sampledReturn.getAsDouble());
        latestSamples = scored.snapshot().samples();
        return scored.merit() < bestMerit ? kept.get() : scored.snapshot();
    }

    /** Measures a policy on fresh episodes, which may show a gain from sampling that the few before did not. It stays in the model. */
    PolicyScorer.Scored measure(PolicySnapshot picked, EvaluationSize size) {
        picked.policy().restore(model);
        long seed = Evaluator.freshSeed(configuration.run().seed());
        // So few episodes would miss the rare return that sampling risks.
        PolicyScorer.Scored scored = picked.samples() || rareReturns.occur()
                ? scorer.play(picked, size, seed)
                : scorer.choose(picked, size, seed, sampledReturn.getAsDouble());
        model.setSamples(scored.snapshot().samples());
        return scored;
    }

    /** Restoring passes the best policy through the model, so the model's own state must be restored afterwards. */
    @Override
    public void sync(State state) {
        nextStep = state.sync("next_step", nextStep);
        bestMerit = state.sync("best_return", bestMerit);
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
        } else if (state.restoring() && (bestStep > 0 || state.has("best"))) {
            state.sync("best", model);
            best = Snapshot.of(model);
        }
    }

    /** Drops what a state restored at {@code steps} owes to settings that have since changed. Otherwise it changes nothing. */
    void followSettings(long steps) {
        if (after(0, 0) == Long.MAX_VALUE) {
            nextStep = Long.MAX_VALUE;
            // The policy that the run started from stays a candidate.
            if (bestStep > 0) {
                forget();
            }
        }
        nextStep = Math.min(nextStep, after(steps, steps));
    }

    /** Drops the best policy, so that the last is delivered. */
    void forget() {
        best = null;
        bestMerit = Double.NEGATIVE_INFINITY;
        bestStep = 0;
        latestSamples = false;
        passed = false;
    }

    private PolicyScorer.Scored compare(PolicySnapshot snapshot, double promise) {
        return rank(scorer.choose(
                snapshot,
                EvaluationSize.ofSelection(configuration, snapshot.steps(), thorough),
                selectionSeed,
                promise));
    }

    private PolicyScorer.Scored rank(PolicyScorer.Scored scored) {
        EvaluationSize size =
                EvaluationSize.ofSelection(configuration, scored.snapshot().steps(), thorough);
        return game.map(rules ->
                        rules.rank(scored, best(), bestMerit, rival -> scorer.playAgainst(rival, size, selectionSeed)))
                .orElse(scored);
    }

    /** A score from a few episodes says nothing once returns have turned out to have rare extremes. */
    private void heedRareReturns() {
        if (!thorough && settings.episodes().isEmpty() && rareReturns.occur()) {
            thorough = true;
            bestMerit = Double.NEGATIVE_INFINITY;
        }
    }

    private void keep(PolicyScorer.Scored scored) {
        best = scored.snapshot().policy();
        bestStep = scored.snapshot().steps();
        bestSamples = scored.snapshot().samples();
        bestMerit = scored.merit();
    }

    private boolean passes(PolicyScorer.Scored scored) {
        if (passMark.isEmpty() || scored.evaluation().meanReturn() < passMark.getAsDouble()) {
            return false;
        }
        long steps = scored.snapshot().steps();
        Evaluation more = scorer.play(
                        scored.snapshot(),
                        EvaluationSize.ofResult(configuration, steps),
                        Rng.derive(Rng.derive(configuration.run().seed(), "confirmation"), steps))
                .evaluation();
        return more.meanReturn() - MARGIN * more.standardError() >= passMark.getAsDouble();
    }

    /** When the next evaluation is due, after one at {@code steps} that took {@code cost} steps. */
    private long after(long steps, long cost) {
        long interval = settings.everySteps()
                .orElse(Math.max(
                        USUAL_INTERVAL, LEAST_ROUNDS * configuration.run().copies()));
        // While a pass mark may end the run, a late evaluation costs training steps.
        long longestPause = steps / (passMark.isPresent() ? 10 : 4);
        long pause = settings.everySteps().isPresent() ? 0 : Math.min(cost * TRAINING_PER_EVALUATION, longestPause);
        return interval == 0 ? Long.MAX_VALUE : ((steps + pause) / interval + 1) * interval;
    }
}
