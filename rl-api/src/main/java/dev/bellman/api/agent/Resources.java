package dev.bellman.api.agent;

import dev.bellman.api.Rng;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayMemory;

/** What a run lends to its learner. The run saves and closes the backend and the memory; the learner does neither. */
public interface Resources {
    /** The store of variables, which the policy shares. A learner compiles its graphs while it is made. */
    NetworkBackend backend();

    /** A new stream that follows from the run's seed and {@code name}. The learner saves it with its own state. */
    Rng random(String name);

    /** The replay memory that the user chose. It is made on the first call, which must come while the learner is made. */
    ReplayMemory memory(Horizon horizon);

    /** The environment's dynamics. Only for a task that is {@link Task#modelled}. */
    TransitionModel model();
}
