package dev.bellman.core.loop;

import dev.bellman.core.config.Recipe;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.store.Snapshot;

/**
 * A copy of the policy as it was after some agent steps.
 *
 * @param samples whether it draws its actions, rather than taking the most likely
 */
public record Candidate(Snapshot policy, long steps, boolean samples) {
    public SavedPolicy saved(Recipe recipe) {
        return new SavedPolicy(recipe, policy, samples);
    }

    Candidate sampling(boolean value) {
        return new Candidate(policy, steps, value);
    }
}
