package dev.bellman.api.agent;

import dev.bellman.api.plugin.Preset;
import dev.bellman.api.plugin.Provider;
import java.util.List;
import java.util.Optional;

/**
 * Makes algorithms. Its settings are the keys under {@code algorithm}.
 *
 * @param <S> the settings record
 */
public interface AlgorithmProvider<S extends Record> extends Provider<S> {
    /** Called only with a task that fits. */
    Algorithm create(S settings, Task task);

    /** Why this algorithm cannot work on {@code task}, as a clause such as "it needs discrete actions"; empty if it can. */
    default Optional<String> misfit(Task task) {
        return Optional.empty();
    }

    /**
     * Whether its agents choose a record action part by part. If not, they get such an action as a {@link dev.bellman.api.space.Box} or a
     * {@link dev.bellman.api.space.Discrete} where that is exact, and are refused the task otherwise.
     */
    default boolean takesRecordActions() {
        return false;
    }

    /**
     * Whether its agents take rows that may be idle in a round, as {@link Transitions} tells. If not, it is refused games of several agents,
     * and sessions with several streams or late rewards.
     */
    default boolean takesStreams() {
        return false;
    }

    /** Whether its agents discount each step by its elapsed time. If not, a step that reports one ends the run. */
    default boolean takesElapsedTime() {
        return false;
    }

    /**
     * Settings that suit tasks like this one, as in a file for {@code rl train --config}: the number of copies, say, or
     * other defaults for images. They lie under the environment's presets. The task has one copy, and these settings
     * cannot change the environment or its preprocessors.
     */
    default String recommend(Task task) {
        return "";
    }

    /**
     * Likewise for a run that starts from an earlier policy: settings under which the first updates do not undo it. They lie over the
     * environment's presets.
     */
    default String recommendForFineTuning(Task task) {
        return "";
    }

    /** Whether its learners are {@link OfflineLearner}s. Such a run needs a log, and no environment. */
    default boolean learnsFromLog() {
        return false;
    }

    /** Settings over those that it {@link #recommend recommends}, for a session whose rewards name the decisions that earned them. */
    default String recommendForLateRewards(Task task) {
        return "";
    }

    /**
     * Variants of this algorithm that {@code --preset} chooses by name on any environment. One lies over the environment's default
     * preset, or under the environment's preset of the same name if there is one.
     */
    default List<Preset> presets() {
        return List.of();
    }

    /**
     * Changes to {@code settings} without which this run would hardly learn, such as a warm-up that fits a short budget, as
     * in a file for {@code rl train --config}. They lie over the presets and under the user's own values. Only keys under
     * {@code algorithm} count.
     */
    default String adapt(S settings, Task task, Budget budget) {
        return "";
    }

    /** What in {@code settings} keeps the rest of this run from learning, as sentences that name the keys. The user is told before the first step. */
    default List<String> obstacles(S settings, Task task, Budget budget) {
        return List.of();
    }
}
