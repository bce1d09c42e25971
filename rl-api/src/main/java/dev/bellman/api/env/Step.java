package dev.bellman.api.env;

/**
 * What an action led to.
 *
 * @param observation the true next observation, also when the episode has ended
 * @param reward as reports should count it; preprocessors may reshape it for learning
 * @param terminated the task itself ended, so no reward can follow
 * @param truncated the episode was cut short, and its last state keeps its value
 * @param lifeLost learning treats this step as terminal, while the episode and its score go on
 * @param <O> the observation's type
 */
public record Step<O>(O observation, double reward, boolean terminated, boolean truncated, boolean lifeLost) {
    public Step(O observation, double reward, boolean terminated, boolean truncated) {
        this(observation, reward, terminated, truncated, false);
    }

    public Step(O observation, double reward, boolean terminated) {
        this(observation, reward, terminated, false);
    }

    /** Whether the environment must be reset. */
    public boolean ended() {
        return terminated || truncated;
    }
}
