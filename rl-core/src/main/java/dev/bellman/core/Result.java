package dev.bellman.core;

import com.google.inject.Module;
import dev.bellman.api.InvalidInputException;
import dev.bellman.core.event.BaselineScore;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.event.Finding;
import dev.bellman.core.event.Progress;
import dev.bellman.core.loop.Trainer;
import dev.bellman.core.offline.LogAssessment;
import dev.bellman.core.run.Runner;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What a finished run left.
 *
 * @param policy the best that the run's evaluations found
 * @param evaluation of that policy, on fresh episodes
 * @param progress where training ended
 * @param weightsSha256 of the last weights
 * @param folder where the run is stored, if anywhere
 * @param summary the content of {@code summary.json}
 * @param baselines random play and each rule by name, on the episodes of {@code evaluation}
 * @param findings what is wrong with the result, or could be better, in plain words
 * @param <O> an observation
 * @param <A> an action
 */
public record Result<O, A>(
        Policy<O, A> policy,
        Evaluation evaluation,
        Progress progress,
        String weightsSha256,
        Optional<Path> folder,
        Map<String, Object> summary,
        Map<String, BaselineScore> baselines,
        List<Finding> findings) {
    public Result(
            Policy<O, A> policy,
            Evaluation evaluation,
            Progress progress,
            String weightsSha256,
            Optional<Path> folder,
            Map<String, Object> summary) {
        this(policy, evaluation, progress, weightsSha256, folder, summary, Map.of(), List.of());
    }

    static <O, A> Result<O, A> of(Runner.Finished finished, List<Module> modules) {
        Trainer.Outcome outcome = finished.outcome();
        return new Result<>(
                new Policy<>(finished.policy(), modules),
                outcome.evaluation(),
                outcome.progress(),
                outcome.weightsSha256(),
                finished.folder(),
                Collections.unmodifiableMap(finished.summary()),
                outcome.assessment().baselines(),
                outcome.assessment().findings());
    }

    /** The steps that evaluations and baselines took, beside those of {@link #progress}, over all resumes. */
    public long evaluationSteps() {
        return ((Number) summary.getOrDefault("evaluation_steps", 0)).longValue();
    }

    /** Every step that the environment took: to train, to evaluate, for the video, and to restore episodes. */
    public long totalSteps() {
        return ((Number) summary.getOrDefault("total_steps", progress.steps())).longValue();
    }

    /** The mean of each of the environment's own figures, over the episodes of {@link #evaluation}. */
    public Map<String, Double> metrics() {
        return evaluation.metrics();
    }

    /** One of {@link #baselines}. Throws {@link InvalidInputException} if it was not scored. */
    public BaselineScore baseline(String name) {
        BaselineScore score = baselines.get(name);
        if (score == null) {
            throw new InvalidInputException("No baseline '" + name + "' was scored. These were: " + baselines.keySet());
        }
        return score;
    }

    /** What fitted Q evaluation makes of the policy's return, if the run learned from a log and estimated it. */
    public OptionalDouble estimatedReturn() {
        return summary.get("log") instanceof Map<?, ?> log && log.get(LogAssessment.ESTIMATE) instanceof Double estimate
                ? OptionalDouble.of(estimate)
                : OptionalDouble.empty();
    }

    /** NaN if there was no environment to play in. */
    public double meanReturn() {
        return evaluation.meanReturn();
    }
}
