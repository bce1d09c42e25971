package dev.bellman.learning;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Space;
import dev.bellman.env.cartpole.CartPole;
import java.util.OptionalInt;

/** CartPole without its two velocities, and without its presets. */
public final class PositionsOnly implements Environment<float[], Integer> {
    private final CartPole inner = new CartPole();

    @Override
    public Space<float[]> observationSpace() {
        return Box.unbounded(2);
    }

    @Override
    public ActionSpace<Integer> actionSpace() {
        return inner.actionSpace();
    }

    @Override
    public OptionalInt stepLimit() {
        return inner.stepLimit();
    }

    @Override
    public float[] reset(long seed) {
        return positions(inner.reset(seed));
    }

    @Override
    public Step<float[]> step(Integer action) {
        Step<float[]> step = inner.step(action);
        return new Step<>(positions(step.observation()), step.reward(), step.terminated(), step.truncated());
    }

    private static float[] positions(float[] observation) {
        return new float[] {observation[0], observation[2]};
    }
}
