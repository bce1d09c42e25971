package dev.bellman.api.agent;

/** A learner that works from the transition model, or {@link OfflineLearner from a log}, and takes no steps in the environment. */
public non-sealed interface Planner extends Learner {
    /** Does one sweep, and returns whether the plan is finished. A finished plan changes no more. */
    boolean sweep();
}
