package dev.bellman.learning;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import java.util.Arrays;
import java.util.OptionalInt;

/** Swing the tip of a two-link arm above the bar, with torque at the elbow alone (Sutton, 1996). Each step costs 1. */
final class Acrobot implements Environment<float[], Integer> {
    private static final double SECONDS = 0.2;

    /** The two angles, then their speeds. */
    private double[] state = new double[4];

    @Override
    public Space<float[]> observationSpace() {
        return Box.unbounded(6);
    }

    @Override
    public ActionSpace<Integer> actionSpace() {
        return new Discrete(3);
    }

    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(500);
    }

    @Override
    public float[] reset(long seed) {
        Rng random = new Rng(seed);
        Arrays.setAll(state, _ -> random.nextDouble(-0.1, 0.1));
        return observation();
    }

    @Override
    public Step<float[]> step(Integer action) {
        double[] k1 = rates(state, action - 1);
        double[] k2 = rates(moved(state, k1, SECONDS / 2), action - 1);
        double[] k3 = rates(moved(state, k2, SECONDS / 2), action - 1);
        double[] k4 = rates(moved(state, k3, SECONDS), action - 1);
        state = moved(moved(moved(moved(state, k1, SECONDS / 6), k2, SECONDS / 3), k3, SECONDS / 3), k4, SECONDS / 6);
        state[2] = Math.clamp(state[2], -4 * Math.PI, 4 * Math.PI);
        state[3] = Math.clamp(state[3], -9 * Math.PI, 9 * Math.PI);
        boolean above = -StrictMath.cos(state[0]) - StrictMath.cos(state[0] + state[1]) > 1;
        return new Step<>(observation(), above ? 0 : -1, above);
    }

    /** For links of mass, length and moment of inertia 1. */
    private static double[] rates(double[] s, double torque) {
        double cos = StrictMath.cos(s[1]);
        double sin = StrictMath.sin(s[1]);
        double d1 = 3.5 + cos;
        double d2 = 1.25 + cos / 2;
        double phi2 = 4.9 * StrictMath.sin(s[0] + s[1]);
        double phi1 = -sin * s[3] * (s[3] / 2 + s[2]) + 14.7 * StrictMath.sin(s[0]) + phi2;
        double elbow = (torque + d2 / d1 * phi1 - s[2] * s[2] * sin / 2 - phi2) / (1.25 - d2 * d2 / d1);
        return new double[] {s[2], s[3], -(d2 * elbow + phi1) / d1, elbow};
    }

    private static double[] moved(double[] s, double[] rates, double seconds) {
        double[] moved = new double[s.length];
        Arrays.setAll(moved, i -> s[i] + seconds * rates[i]);
        return moved;
    }

    private float[] observation() {
        return new float[] {
            (float) StrictMath.cos(state[0]), (float) StrictMath.sin(state[0]), (float) StrictMath.cos(state[1]),
            (float) StrictMath.sin(state[1]), (float) state[2], (float) state[3]
        };
    }
}
