package dev.bellman.learning;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import java.util.OptionalInt;

/**
 * A T-maze. The first observation shows which way the prize of 1 lies. The agent is then carried along a corridor that shows only
 * noise, and its action at the junction, {@code length} steps after the cue, picks a way. Without memory it earns 0.5.
 */
public final class CueMaze implements Environment<float[], Integer> {
    private final int length;
    private Rng random = new Rng(0);
    private int prize;
    private int position;

    public CueMaze(int length) {
        this.length = length;
    }

    /** The cue, whether this is the junction, and the noise. */
    @Override
    public Space<float[]> observationSpace() {
        return Box.of(-1, 1, 3);
    }

    @Override
    public ActionSpace<Integer> actionSpace() {
        return new Discrete(2);
    }

    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(length + 1);
    }

    @Override
    public float[] reset(long seed) {
        random = new Rng(seed);
        prize = random.nextInt(2);
        position = 0;
        return new float[] {2 * prize - 1, 0, 0};
    }

    @Override
    public Step<float[]> step(Integer action) {
        boolean over = position++ == length;
        float[] seen = {0, position == length ? 1 : 0, (float) random.nextDouble(-1, 1)};
        return new Step<>(seen, over && action == prize ? 1 : 0, over);
    }
}
