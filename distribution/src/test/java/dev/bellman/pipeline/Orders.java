package dev.bellman.pipeline;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Baselines;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Measured;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import java.util.Map;
import java.util.function.Function;

/** Ten orders an episode, each small or large. Serving one in the right way pays 1, on top of a bonus that the seed decides. */
public class Orders implements Environment<float[], Integer>, Measured, Baselines<float[], Integer> {
    private final boolean swapped;
    private Rng random = new Rng(0);
    private double bonus;
    private int size;
    private int served;
    private int mistakes;

    public Orders() {
        this(false);
    }

    /** If {@code swapped}, the right way is the other one. */
    public Orders(boolean swapped) {
        this.swapped = swapped;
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
        random = new Rng(seed);
        bonus = random.nextInt(4) / 4.0;
        served = 0;
        mistakes = 0;
        return next();
    }

    @Override
    public Step<float[]> step(Integer action) {
        boolean right = (action == size) != swapped;
        mistakes += right ? 0 : 1;
        return new Step<>(next(), bonus + (right ? 1 : 0), ++served == 10);
    }

    @Override
    public Map<String, Double> metrics() {
        return Map.of("mistakes", (double) mistakes, "high bonus", bonus > 0.5 ? bonus : Double.NaN);
    }

    @Override
    public Map<String, Function<float[], Integer>> baselines() {
        return Map.of("expert", _ -> swapped ? 1 - size : size);
    }

    private float[] next() {
        size = random.nextInt(2);
        return new float[] {size};
    }
}
