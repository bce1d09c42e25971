package dev.bellman.core.loop;

import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.RunSettings;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.game.Contestant;
import dev.bellman.core.policy.Model;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Scores the policy that the model holds, and finds out whether it should sample. It plays on the copies that are idle. */
final class PolicyScorer {
    /** A policy, acting in the way that gave this evaluation. The best is the one of highest merit, which is usually the mean return. */
    record Scored(PolicySnapshot snapshot, EvaluationStatistics played, Evaluation evaluation, double merit) {
        Scored(PolicySnapshot snapshot, EvaluationStatistics played, Evaluation evaluation) {
            this(snapshot, played, evaluation, evaluation.meanReturn());
        }

        Scored(PolicySnapshot snapshot, EvaluationStatistics played) {
            this(snapshot, played, played.summarize());
        }

        /** With another merit, and the figures that it rests on among the metrics. */
        Scored ranked(double by, Map<String, Double> figures) {
            Map<String, Double> metrics = new TreeMap<>(evaluation.metrics());
            metrics.putAll(figures);
            return new Scored(
                    snapshot,
                    played,
                    new Evaluation(
                            evaluation.episodes(),
                            evaluation.meanReturn(),
                            evaluation.stdReturn(),
                            evaluation.meanLength(),
                            evaluation.truncated(),
                            Collections.unmodifiableMap(metrics)),
                    by);
        }
    }

    private final Configuration configuration;
    private final Model model;
    private final BooleanSupplier interrupted;
    private final Map<Integer, Evaluator> byCopies = new HashMap<>();

    PolicyScorer(Configuration configuration, Model model, BooleanSupplier interrupted) {
        this.configuration = configuration;
        this.model = model;
        this.interrupted = interrupted;
    }

    /** Plays in the way that the snapshot says. */
    Scored play(PolicySnapshot snapshot, EvaluationSize size, long seed) {
        return new Scored(snapshot, play(snapshot.samples(), size, seed));
    }

    /**
     * Takes the most likely actions, unless sampling is clearly better on the same episodes.
     *
     * @param sampledReturn what sampling might score, judging by training. It is tried only where that promises a gain
     */
    Scored choose(PolicySnapshot snapshot, EvaluationSize size, long seed, double sampledReturn) {
        Optional<Boolean> given = configuration.agentConfig().samples();
        boolean samples = given.orElse(false);
        EvaluationStatistics usual = play(samples, size, seed);
        Evaluation evaluation = usual.summarize();
        if (given.isEmpty()
                && model.isStochastic()
                && sampledReturn > evaluation.meanReturn() + evaluation.standardError()) {
            EvaluationStatistics sampled = play(true, size, seed);
            if (sampled.clearlyBeats(usual)) {
                return new Scored(snapshot.sampling(true), sampled);
            }
        }
        return new Scored(snapshot.sampling(samples), usual, evaluation);
    }

    /** Plays a game against a contestant, sampling. */
    Evaluation playAgainst(Supplier<Contestant> rival, EvaluationSize size, long seed) {
        return evaluator(true, size).against(rival).evaluate(size, seed);
    }

    private EvaluationStatistics play(boolean samples, EvaluationSize size, long seed) {
        return evaluator(samples, size).play(size, seed);
    }

    private Evaluator evaluator(boolean samples, EvaluationSize size) {
        RunSettings run = configuration.run();
        int copies = Math.clamp(
                configuration.evaluated().environments().idle(),
                1,
                Math.min(run.eval().mostCopies(run.copies()), size.mostEpisodes()));
        model.setSamples(samples);
        return byCopies.computeIfAbsent(copies, _ -> Evaluator.of(configuration, model, copies, interrupted));
    }
}
