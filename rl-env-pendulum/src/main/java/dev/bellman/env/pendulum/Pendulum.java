package dev.bellman.env.pendulum;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.Box;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.util.OptionalInt;

/**
 * Gymnasium's Pendulum-v1: a rod of unit mass and length. An observation is the cosine and sine of its angle from upright,
 * then its angular velocity. The action is a torque; each step costs more the further the rod is from resting upright.
 */
public final class Pendulum implements Environment<float[], float[]>, Rendered {
    private static final double GRAVITY = 10;
    private static final double SECONDS_PER_STEP = 0.05;
    private static final float MAX_SPEED = 8;
    private static final float MAX_TORQUE = 2;
    private static final Box OBSERVATIONS = Box.of(new float[] {-1, -1, -MAX_SPEED}, new float[] {1, 1, MAX_SPEED});
    private static final Box ACTIONS = Box.of(-MAX_TORQUE, MAX_TORQUE, 1);

    private final float[] observation = new float[3];
    private double angle;
    private double sine;
    private double speed;

    @Override
    public Box observationSpace() {
        return OBSERVATIONS;
    }

    @Override
    public Box actionSpace() {
        return ACTIONS;
    }

    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(200);
    }

    @Override
    public float[] reset(long seed) {
        Rng random = new Rng(seed);
        return moveTo(random.nextDouble(-Math.PI, Math.PI), random.nextDouble(-1, 1));
    }

    @Override
    public Step<float[]> step(float[] action) {
        // The torque's terms stay in single precision, as in Gymnasium: near upright, a rounding difference grows fast.
        float torque = Math.clamp(action[0], -MAX_TORQUE, MAX_TORQUE);
        double tilt = angle - Math.TAU * Math.rint(angle / Math.TAU);
        double cost = tilt * tilt + 0.1 * (speed * speed) + 0.001f * (torque * torque);
        double nextSpeed =
                Math.clamp(speed + (1.5 * GRAVITY * sine + 3 * torque) * SECONDS_PER_STEP, -MAX_SPEED, MAX_SPEED);
        return new Step<>(moveTo(angle + nextSpeed * SECONDS_PER_STEP, nextSpeed), -cost, false);
    }

    float[] moveTo(double angle, double speed) {
        this.angle = angle;
        this.speed = speed;
        sine = StrictMath.sin(angle);
        observation[0] = (float) StrictMath.cos(angle);
        observation[1] = (float) sine;
        observation[2] = (float) speed;
        return observation;
    }

    @Override
    public BufferedImage render() {
        int size = 200;
        BufferedImage image = new BufferedImage(size, size, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = image.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        pen.fillRect(0, 0, size, size);
        pen.translate(size / 2, size / 2);
        pen.rotate(-angle);
        pen.setColor(new Color(0xe76f51));
        pen.fillRoundRect(-8, -88, 16, 96, 16, 16);
        pen.setColor(new Color(0x264653));
        pen.fillOval(-4, -4, 8, 8);
        pen.dispose();
        return image;
    }

    @Override
    public int stepsPerSecond() {
        return 20;
    }
}
