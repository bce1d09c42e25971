package dev.bellman.learning;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;

/** One choice: action 0 pays {@code sure}; action 1 pays {@code usual}, but {@code rare} once in {@code odds}. */
final class Gamble implements Environment<Integer, Integer> {
    private final double sure;
    private final double usual;
    private final double rare;
    private final int odds;
    private Rng random;

    Gamble(double sure, double usual, double rare, int odds) {
        this.sure = sure;
        this.usual = usual;
        this.rare = rare;
        this.odds = odds;
    }

    Gamble copy() {
        return new Gamble(sure, usual, rare, odds);
    }

    @Override
    public Space<Integer> observationSpace() {
        return new Discrete(1);
    }

    @Override
    public ActionSpace<Integer> actionSpace() {
        return new Discrete(2);
    }

    @Override
    public Integer reset(long seed) {
        random = new Rng(seed);
        return 0;
    }

    @Override
    public Step<Integer> step(Integer action) {
        return new Step<>(0, action == 0 ? sure : random.nextInt(odds) == 0 ? rare : usual, true);
    }
}
