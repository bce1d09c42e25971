package dev.bellman.core.loop;

import dev.bellman.core.store.Snapshot;

/** A copy of the policy as it was after some agent steps. */
public record Candidate(Snapshot policy, long steps) {}
