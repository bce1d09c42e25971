package dev.bellman.core.config;

import dev.bellman.api.agent.Budget;
import dev.bellman.api.plugin.Setting;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;

/** The settings of a run that belong to no plugin. */
public record RunSettings(
        @Setting(value = "0", doc = "The seed from which every random stream of the run follows.")
        long seed,

        @Setting(
                min = 1,
                doc = "Train for exactly this many agent steps, over all copies, up to the end of the last batch.")
        Optional<Long> steps,

        @Setting(value = "1_000_000", min = 1, doc = "Without steps: the most agent steps to train for.")
        long budgetSteps,

        @Setting(value = "true", doc = "Without steps: stop once an evaluation confirms the pass mark.")
        boolean stopAtPassMark,

        @Setting(doc = "The mean return that counts as solved, in place of the environment's own.")
        Optional<Double> passMark,

        @Setting(
                min = 1,
                doc = "The steps after which an episode is truncated, in place of the environment's own limit.")
        Optional<Integer> stepLimit,

        @Setting(value = "1", min = 1, max = 65_536, doc = "The number of environment copies that step together.")
        int copies,

        @Setting(
                value = "true",
                ifNotStored = "false",
                doc =
                        "Whether more than 32 copies cut their first episodes short at different steps, so that they do not all pass through the same part of an episode at once.")
        boolean stagger,

        @Setting(
                min = 1,
                max = 1024,
                doc = "The most threads to keep busy; null means one for each core. Results do not depend on it.")
        Optional<Integer> threads,

        @Setting(
                doc =
                        "A log that the replay memory starts with: a CSV, Parquet or Arrow file, or a folder. The keys under data name its columns.")
        Optional<Path> prefill,

        @Setting(doc = "A run or a policy file whose policy this run starts from.")
        Optional<Path> from,

        @Setting(doc = "The log to learn from.") DataSettings data,

        @Setting(doc = "Games of several teams.") SelfPlaySettings selfPlay,
        @Setting(doc = "Worker JVMs for the environment.") IsolationSettings isolation,
        @Setting(doc = "Evaluation.") EvalSettings eval,
        @Setting(doc = "Checkpoints.") Checkpoint checkpoint) {
    /** When checkpoints are written, and how many stay. */
    public record Checkpoint(
            @Setting(
                    min = 0,
                    doc =
                            "The time between checkpoints; null means a minute, or longer if writing them would take over 2% of the time.")
            Optional<Double> everySeconds,

            @Setting(value = "2", min = 1, doc = "How many checkpoints to keep.")
            int keep) {}

    /** The number of steps at which training ends, unless it passes first. */
    public long lastStep() {
        return steps.orElse(budgetSteps);
    }

    /** What is left for a run that has taken so many steps, in an environment with this limit of its own. */
    public Budget budget(long taken, OptionalInt ownLimit) {
        return new Budget(taken, lastStep(), stepLimit.map(OptionalInt::of).orElse(ownLimit));
    }

    public int threadCount() {
        return threads.orElseGet(Runtime.getRuntime()::availableProcessors);
    }
}
