package dev.bellman.api.memory;

import dev.bellman.api.ThreadPool;
import dev.bellman.api.agent.Task;
import dev.bellman.api.plugin.Provider;

/**
 * Makes replay memories. Its settings are the keys under {@code memory}.
 *
 * @param <S> the settings record
 */
public interface MemoryProvider<S extends Record> extends Provider<S> {
    /** Throws {@link dev.bellman.api.InvalidInputException} if the memory would not fit this machine. */
    ReplayMemory create(S settings, Task task, Horizon horizon);

    /** Likewise within a run, for a memory that can share its work among the run's threads. */
    default ReplayMemory create(S settings, Task task, Horizon horizon, ThreadPool pool) {
        return create(settings, task, horizon);
    }

    /** Roughly what a full memory takes, by which a sweep decides how many trials fit a machine; 0 if it is not known. */
    default long bytes(S settings, Task task) {
        return 0;
    }
}
