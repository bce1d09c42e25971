package dev.bellman.env.cartpole;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.env.cartpole.CartPoleSettings.Version;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * The pole-balancing task of Barto, Sutton and Anderson (1983), with Gymnasium's constants. An observation is the cart's
 * position and velocity, then the pole's angle and angular velocity. Action 0 pushes left and 1 right; each step earns 1.
 */
public final class CartPole implements Environment<float[], Integer>, Rendered {
    private static final double GRAVITY = 9.8;
    private static final double POLE_MASS = 0.1;
    private static final double TOTAL_MASS = POLE_MASS + 1.0;
    private static final double HALF_POLE = 0.5;
    private static final double POLE_MOMENT = POLE_MASS * HALF_POLE;
    private static final double FORCE = 10;
    private static final double SECONDS_PER_STEP = 0.02;
    private static final double MAX_POSITION = 2.4;
    private static final double MAX_ANGLE = 24 * Math.PI / 360;
    private static final double START_SPREAD = 0.05;

    // Twice the limits, so that the observation that ends an episode is still inside.
    private static final Box OBSERVATIONS = Box.of(
            new float[] {
                (float) (-2 * MAX_POSITION), Float.NEGATIVE_INFINITY, (float) (-2 * MAX_ANGLE), Float.NEGATIVE_INFINITY
            },
            new float[] {
                (float) (2 * MAX_POSITION), Float.POSITIVE_INFINITY, (float) (2 * MAX_ANGLE), Float.POSITIVE_INFINITY
            });
    private static final Discrete ACTIONS = new Discrete(2);

    private final Version version;
    private final float[] observation = new float[4];
    private final Step<float[]> balanced = new Step<>(observation, 1, false);
    private final Step<float[]> fallen = new Step<>(observation, 1, true);
    private double position;
    private double velocity;
    private double angle;
    private double angularVelocity;

    /** CartPole-v1. */
    public CartPole() {
        this(Version.V1);
    }

    public CartPole(Version version) {
        this.version = version;
    }

    @Override
    public Box observationSpace() {
        return OBSERVATIONS;
    }

    @Override
    public Discrete actionSpace() {
        return ACTIONS;
    }

    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(version.stepLimit);
    }

    @Override
    public OptionalDouble passMark() {
        return OptionalDouble.of(version.passMark);
    }

    @Override
    public float[] reset(long seed) {
        Rng random = new Rng(seed);
        return moveTo(
                random.nextDouble(-START_SPREAD, START_SPREAD),
                random.nextDouble(-START_SPREAD, START_SPREAD),
                random.nextDouble(-START_SPREAD, START_SPREAD),
                random.nextDouble(-START_SPREAD, START_SPREAD));
    }

    @Override
    public Step<float[]> step(Integer action) {
        double cos = StrictMath.cos(angle);
        double sin = StrictMath.sin(angle);
        double push =
                ((action == 1 ? FORCE : -FORCE) + POLE_MOMENT * (angularVelocity * angularVelocity) * sin) / TOTAL_MASS;
        double angularAcceleration =
                (GRAVITY * sin - cos * push) / (HALF_POLE * (4.0 / 3 - POLE_MASS * (cos * cos) / TOTAL_MASS));
        double acceleration = push - POLE_MOMENT * angularAcceleration * cos / TOTAL_MASS;
        moveTo(
                position + SECONDS_PER_STEP * velocity,
                velocity + SECONDS_PER_STEP * acceleration,
                angle + SECONDS_PER_STEP * angularVelocity,
                angularVelocity + SECONDS_PER_STEP * angularAcceleration);
        return Math.abs(position) > MAX_POSITION || Math.abs(angle) > MAX_ANGLE ? fallen : balanced;
    }

    float[] moveTo(double position, double velocity, double angle, double angularVelocity) {
        this.position = position;
        this.velocity = velocity;
        this.angle = angle;
        this.angularVelocity = angularVelocity;
        observation[0] = (float) position;
        observation[1] = (float) velocity;
        observation[2] = (float) angle;
        observation[3] = (float) angularVelocity;
        return observation;
    }

    @Override
    public BufferedImage render() {
        int pixelsPerMetre = 70;
        BufferedImage image = new BufferedImage(400, 160, BufferedImage.TYPE_INT_RGB);
        Graphics2D pen = image.createGraphics();
        pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        pen.fillRect(0, 0, image.getWidth(), image.getHeight());
        pen.translate(image.getWidth() / 2, 120);
        int halfTrack = (int) (MAX_POSITION * pixelsPerMetre);
        pen.setColor(Color.GRAY);
        pen.fillRect(-halfTrack, 8, 2 * halfTrack, 3);
        pen.translate(position * pixelsPerMetre, 0);
        pen.setColor(new Color(0x264653));
        pen.fillRoundRect(-20, -8, 40, 20, 6, 6);
        pen.rotate(angle);
        pen.setColor(new Color(0xe76f51));
        pen.fillRoundRect(-3, -pixelsPerMetre, 6, pixelsPerMetre + 3, 6, 6);
        pen.dispose();
        return image;
    }

    @Override
    public int stepsPerSecond() {
        return 50;
    }
}
