package dev.bellman.pipeline;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;

/** An environment whose observation counts its steps, and whose episodes follow a script. It reuses its array. */
class Scripted implements Environment<float[], Integer> {
    interface Script {
        Step<float[]> step(float[] observation, int steps, int action, long seed);
    }

    private final float[] observation = new float[1];
    private final Script script;
    private long seed;

    Scripted(Script script) {
        this.script = script;
    }

    /** Pays 1 for each step, and terminates after {@code length}. */
    static Scripted lasting(int length) {
        return new Scripted((observation, steps, _, _) -> new Step<>(observation, 1, steps == length));
    }

    @Override
    public Space<float[]> observationSpace() {
        return Box.unbounded(1);
    }

    @Override
    public ActionSpace<Integer> actionSpace() {
        return new Discrete(2);
    }

    @Override
    public float[] reset(long seed) {
        this.seed = seed;
        observation[0] = 0;
        return observation;
    }

    @Override
    public Step<float[]> step(Integer action) {
        return script.step(observation, (int) ++observation[0], action, seed);
    }
}
