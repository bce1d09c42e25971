package dev.bellman.core;

import com.google.inject.Module;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.event.Progress;
import dev.bellman.core.loop.Trainer;
import dev.bellman.core.run.Runner;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a finished run left.
 *
 * @param policy the best that the run's evaluations found
 * @param evaluation of that policy, on fresh episodes
 * @param progress where training ended
 * @param weightsSha256 of the last weights
 * @param folder where the run is stored, if anywhere
 * @param summary the content of {@code summary.json}
 * @param <O> an observation
 * @param <A> an action
 */
public record Result<O, A>(
        Policy<O, A> policy,
        Evaluation evaluation,
        Progress progress,
        String weightsSha256,
        Optional<Path> folder,
        Map<String, Object> summary) {
    static <O, A> Result<O, A> of(Runner.Finished finished, List<Module> modules) {
        Trainer.Outcome outcome = finished.outcome();
        return new Result<>(
                new Policy<>(finished.policy(), modules),
                outcome.evaluation(),
                outcome.progress(),
                outcome.weightsSha256(),
                finished.folder(),
                Collections.unmodifiableMap(finished.summary()));
    }

    /** The steps that evaluations took, beside those of {@link #progress}, over all resumes. */
    public long evaluationSteps() {
        return ((Number) summary.getOrDefault("evaluation_steps", 0)).longValue();
    }

    /** Every step that the environment took: to train, to evaluate, for the video, and to restore episodes. */
    public long totalSteps() {
        return ((Number) summary.getOrDefault("total_steps", progress.steps())).longValue();
    }

    public double meanReturn() {
        return evaluation.meanReturn();
    }
}
