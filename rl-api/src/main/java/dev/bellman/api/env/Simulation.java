package dev.bellman.api.env;

/**
 * A simulator that owns its loop, and calls the agent whenever a decision is due. {@link SimulationEnvironment} makes it an environment.
 *
 * @param <O> an observation
 * @param <A> an action
 */
@FunctionalInterface
public interface Simulation<O, A> {
    /**
     * How an episode ended.
     *
     * @param terminated whether no reward could follow, rather than that time ran out
     * @param <O> an observation
     */
    record End<O>(O observation, boolean terminated) {
        public static <O> End<O> terminated(O observation) {
            return new End<>(observation, true);
        }

        public static <O> End<O> truncated(O observation) {
            return new End<>(observation, false);
        }
    }

    /**
     * Plays one episode with at least one decision, which must follow from the seed and the actions alone. Several may run at once on
     * different threads, so they share no mutable state.
     */
    End<O> run(long seed, Decider<O, A> agent) throws Exception;
}
