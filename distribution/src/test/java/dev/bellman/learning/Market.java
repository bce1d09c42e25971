package dev.bellman.learning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import java.util.OptionalInt;

/**
 * Sell to one of five bidders, of whom a random few are present. An episode of 20 sales earns 10 at random, and 14.7 at
 * best.
 */
final class Market implements Environment<float[], Integer>, Masked {
    private final float[] bids = new float[5];
    private final boolean[] present = new boolean[bids.length];
    private Rng random = new Rng(0);

    @Override
    public Space<float[]> observationSpace() {
        return Box.of(0, 1, bids.length);
    }

    @Override
    public ActionSpace<Integer> actionSpace() {
        return new Discrete(bids.length);
    }

    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(20);
    }

    @Override
    public boolean isLegal(int bidder) {
        return present[bidder];
    }

    @Override
    public float[] reset(long seed) {
        random = new Rng(seed);
        return draw();
    }

    @Override
    public Step<float[]> step(Integer bidder) {
        assertThat(present[bidder]).isTrue();
        float price = bids[bidder];
        return new Step<>(draw(), price, false);
    }

    private float[] draw() {
        for (int bidder = 0; bidder < bids.length; bidder++) {
            bids[bidder] = (float) random.nextDouble();
            present[bidder] = random.nextInt(2) == 0;
        }
        present[random.nextInt(bids.length)] = true;
        return bids;
    }
}
