package example.mountaincar;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/** A car too weak to climb straight out of its valley (Moore, 1990). It can push left, coast or push right. */
public final class MountainCar implements Environment<float[], Integer> {
    private static final double WALL = -1.2;
    private static final double GOAL = 0.5;
    private static final double EDGE = 0.6;
    private static final double MAX_SPEED = 0.07;

    private double position;
    private double velocity;

    @Override
    public Box observationSpace() {
        return Box.of(new float[] {(float) WALL, (float) -MAX_SPEED}, new float[] {(float) EDGE, (float) MAX_SPEED});
    }

    @Override
    public Discrete actionSpace() {
        return new Discrete(3);
    }

    @Override
    public float[] reset(long seed) {
        return restAt(new Rng(seed).nextDouble(-0.6, -0.4));
    }

    @Override
    public Step<float[]> step(Integer action) {
        velocity += (action - 1) * 0.001 - 0.0025 * StrictMath.cos(3 * position);
        velocity = Math.clamp(velocity, -MAX_SPEED, MAX_SPEED);
        position = Math.clamp(position + velocity, WALL, EDGE);
        if (position == WALL && velocity < 0) {
            velocity = 0;
        }
        return new Step<>(observation(), -1, position >= GOAL && velocity >= 0);
    }

    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(200);
    }

    @Override
    public OptionalDouble passMark() {
        return OptionalDouble.of(-110);
    }

    float[] restAt(double start) {
        position = start;
        velocity = 0;
        return observation();
    }

    private float[] observation() {
        return new float[] {(float) position, (float) velocity};
    }
}
