package dev.bellman.core.loop;

import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.store.Snapshot;

/**
 * A copy of the policy as it was after some agent steps.
 *
 * @param samples whether it draws its actions, rather than taking the most likely
 */
public record PolicySnapshot(Snapshot policy, long steps, boolean samples) {
    public SavedPolicy saved(AgentConfig agentConfig) {
        return new SavedPolicy(agentConfig, policy, samples);
    }

    PolicySnapshot sampling(boolean value) {
        return new PolicySnapshot(policy, steps, value);
    }
}
