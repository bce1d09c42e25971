package dev.bellman.learning;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Space;
import java.util.OptionalInt;

/**
 * Hover at a height of 100 m with a thrust of 0 to 4,000 N. Each of 100 steps costs the error in tens of metres, so a drone
 * that keeps its starting height scores about -50.
 */
final class Drone implements Environment<float[], float[]> {
    private double height;
    private double speed;

    @Override
    public Space<float[]> observationSpace() {
        return Box.unbounded(2);
    }

    @Override
    public ActionSpace<float[]> actionSpace() {
        return Box.of(0, 4000, 1);
    }

    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(100);
    }

    @Override
    public float[] reset(long seed) {
        height = new Rng(seed).nextDouble(90, 110);
        speed = 0;
        return observation();
    }

    @Override
    public Step<float[]> step(float[] thrust) {
        speed += 0.1 * (thrust[0] / 150 - 9.8 - 0.5 * speed);
        height += 0.1 * speed;
        return new Step<>(observation(), -Math.abs(height - 100) / 10, false);
    }

    private float[] observation() {
        return new float[] {(float) height, (float) speed};
    }
}
