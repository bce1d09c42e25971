package dev.bellman.learning;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Space;
import java.util.OptionalInt;

/** Another environment in other units, and without its presets. */
record Rescaled<A>(Environment<float[], A> inner, double observationScale, double rewardScale)
        implements Environment<float[], A> {
    @Override
    public Space<float[]> observationSpace() {
        return Box.unbounded(inner.observationSpace().shape().dims());
    }

    @Override
    public ActionSpace<A> actionSpace() {
        return inner.actionSpace();
    }

    @Override
    public OptionalInt stepLimit() {
        return inner.stepLimit();
    }

    @Override
    public float[] reset(long seed) {
        return scaled(inner.reset(seed));
    }

    @Override
    public Step<float[]> step(A action) {
        Step<float[]> step = inner.step(action);
        return new Step<>(scaled(step.observation()), step.reward() * rewardScale, step.terminated(), step.truncated());
    }

    private float[] scaled(float[] observation) {
        float[] scaled = observation.clone();
        for (int i = 0; i < scaled.length; i++) {
            scaled[i] *= (float) observationScale;
        }
        return scaled;
    }
}
