package dev.bellman.api.env;

/**
 * What an action led to.
 *
 * @param observation the true next observation, also when the episode has ended
 * @param reward as reports should count it; preprocessors may reshape it for learning
 * @param terminated the task itself ended, so no reward can follow
 * @param truncated the episode was cut short, and its last state keeps its value
 * @param lifeLost learning treats this step as terminal, while the episode and its score go on
 * @param elapsed the simulated time from the decision to this observation, usually 1. What follows the step is discounted by
 *     {@code gamma} to this power; the step's own reward is not
 *
 * @param <O> the observation's type
 */
public record Step<O>(
        O observation, double reward, boolean terminated, boolean truncated, boolean lifeLost, double elapsed) {
    public Step(O observation, double reward, boolean terminated, boolean truncated, boolean lifeLost) {
        this(observation, reward, terminated, truncated, lifeLost, 1);
    }

    public Step(O observation, double reward, boolean terminated, boolean truncated) {
        this(observation, reward, terminated, truncated, false);
    }

    public Step(O observation, double reward, boolean terminated) {
        this(observation, reward, terminated, false);
    }

    /** This step, having taken so much simulated time: finite, and not negative. */
    public Step<O> withElapsed(double time) {
        return new Step<>(observation, reward, terminated, truncated, lifeLost, time);
    }

    /** Whether the environment must be reset. */
    public boolean ended() {
        return terminated || truncated;
    }
}
