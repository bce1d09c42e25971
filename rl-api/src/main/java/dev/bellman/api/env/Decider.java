package dev.bellman.api.env;

/**
 * The agent, as a {@link Simulation} sees it. One thread at a time calls it, which need not be the one that started the simulation.
 *
 * @param <O> an observation
 * @param <A> an action
 */
public interface Decider<O, A> {
    /**
     * Waits for the agent's action. If Bellman has no more use for the episode, this throws an {@link Error}, which the simulation
     * must let pass.
     */
    A decide(O observation);

    /** Adds to the reward of the latest decision. What comes before an episode's first decision counts for nothing. */
    void reward(double reward);

    /**
     * Says what the simulation's clock shows, before a decision or the end. The time from one decision to the next is then the step's
     * {@link Step#elapsed}. If it is never called, each step takes 1.
     */
    void clock(double time);

    /** Sets one of the episode's {@link Measured#metrics own figures}. */
    void metric(String name, double value);
}
