package dev.bellman.learning;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import java.util.OptionalInt;

/** Walk to a goal on a 5x5 grid within 20 steps, seeing only a tiny image of 0s and 1s. Arriving earns 1. */
final class Grid implements Environment<byte[], Integer> {
    private static final int SIDE = 5;
    private static final int[] ACROSS = {1, -1, 0, 0};
    private static final int[] DOWN = {0, 0, 1, -1};

    private int cell;
    private int goal;

    @Override
    public Space<byte[]> observationSpace() {
        return Bytes.of(SIDE, SIDE, 2);
    }

    @Override
    public ActionSpace<Integer> actionSpace() {
        return new Discrete(4);
    }

    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(20);
    }

    @Override
    public byte[] reset(long seed) {
        Rng random = new Rng(seed);
        cell = random.nextInt(SIDE * SIDE);
        goal = random.nextInt(SIDE * SIDE);
        return image();
    }

    @Override
    public Step<byte[]> step(Integer way) {
        cell = SIDE * Math.clamp(cell / SIDE + DOWN[way], 0, SIDE - 1)
                + Math.clamp(cell % SIDE + ACROSS[way], 0, SIDE - 1);
        return new Step<>(image(), cell == goal ? 1 : 0, cell == goal);
    }

    private byte[] image() {
        byte[] image = new byte[2 * SIDE * SIDE];
        image[2 * cell] = 1;
        image[2 * goal + 1] = 1;
        return image;
    }
}
