package dev.bellman.core.run;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.Progress;
import dev.bellman.core.loop.PolicySnapshot;
import dev.bellman.core.loop.Trainer;
import dev.bellman.store.FileInUseException;
import dev.bellman.store.RunFolder;
import dev.bellman.store.log.RunLog;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Fills a run's folder while it trains: logs, checkpoints and policies. Its state is the training's and the logs'. */
final class RunWriter implements Listener, Stateful, AutoCloseable {

    private final RunFolder folder;
    private final Configuration configuration;
    private final Trainer trainer;
    private final RunLog log;

    private final RunExecution execution;
    private final ProgressLog progressLog;
    private final CheckpointTimer timer;

    RunWriter(RunFolder folder, RunExecution execution) {
        this.folder = folder;
        this.execution = execution;
        this.configuration = execution.configuration();
        this.trainer = execution.trainer();
        this.timer = new CheckpointTimer(configuration.run().checkpoint());
        this.log = RunLog.open(folder.path());
        this.progressLog = new ProgressLog(log, trainer::lastStep);
    }

    @Override
    public void episode(Episode episode) {
        progressLog.episode(episode);
    }

    @Override
    public void progress(Progress progress) {
        progressLog.progress(progress);
    }

    @Override
    public void evaluated(long steps, Evaluation evaluation) {
        Map<String, Double> byTag = new HashMap<>(
                Map.of("eval/mean_reward", evaluation.meanReturn(), "eval/mean_ep_length", evaluation.meanLength()));
        evaluation.metrics().forEach((name, mean) -> byTag.put("eval_metrics/" + name, mean));
        log.metrics(steps, trainer.seconds(), byTag);
    }

    void checkpointIfDue() {
        if (timer.hasPassed(1)) {
            checkpointMidway();
        }
    }

    /** Saves the run, and policies for those who look at it before it ends. */
    void checkpointMidway() {
        timer.time(() -> {
            PolicySnapshot last = checkpoint();
            try {
                deliver(trainer.fallback().orElse(last), last);
            } catch (FileInUseException _) {
                // The checkpoint holds the policies, and the next one writes them again.
            }
        });
    }

    /** Saves the run, unless its policy has diverged, and returns that policy. */
    PolicySnapshot checkpoint() {
        PolicySnapshot last = trainer.keep();
        folder.checkpoints()
                .save(trainer.steps(), this, configuration.run().checkpoint().keep());
        return last;
    }

    void deliver(PolicySnapshot best, PolicySnapshot last) {
        deliver(best);
        last.saved(configuration.agentConfig()).write(folder.lastPolicy());
    }

    void deliver(PolicySnapshot best) {
        best.saved(configuration.agentConfig()).write(folder.policy());
    }

    /** The logs come last, since restoring cuts them back: a checkpoint that does not fit must fail before that. */
    @Override
    public void sync(State state) {
        if (state.format() > 1) {
            syncSettings(state);
        }
        state.sync("training", trainer);
        state.sync("log", log);
    }

    @Override
    public void close() {
        log.close();
    }

    /** A checkpoint may be older than {@code config.yaml}, so it holds the settings that it was written under. */
    private void syncSettings(State state) {
        byte[] present = configuration.toYaml().getBytes(StandardCharsets.UTF_8);
        byte[] yaml = Arrays.copyOf(present, state.sync("settings_bytes", present.length));
        state.sync("settings", yaml);
        if (state.restoring()) {
            execution.restoring(Layer.parse(new String(yaml, StandardCharsets.UTF_8), Origin.of("the checkpoint")));
        }
    }
}
