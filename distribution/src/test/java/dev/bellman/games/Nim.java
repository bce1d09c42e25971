package dev.bellman.games;

import dev.bellman.api.Rng;
import dev.bellman.api.game.Game;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import java.util.List;

/** Take one to three sticks; whoever takes the last wins. */
class Nim implements Game<float[], Integer> {
    private int sticks;
    private int mover;

    @Override
    public int agents() {
        return 2;
    }

    @Override
    public Space<float[]> observationSpace() {
        return Box.of(0, 1, 12);
    }

    @Override
    public ActionSpace<Integer> actionSpace() {
        return new Discrete(3);
    }

    @Override
    public boolean hasHiddenInformation() {
        return false;
    }

    @Override
    public void reset(long seed) {
        sticks = 8 + new Rng(seed).nextInt(4);
        mover = 0;
    }

    @Override
    public boolean isActing(int agent) {
        return agent == mover;
    }

    @Override
    public float[] observe(int agent) {
        float[] seen = new float[12];
        seen[sticks] = 1;
        return seen;
    }

    @Override
    public boolean isLegal(int agent, Integer action) {
        return action < sticks;
    }

    @Override
    public void step(List<Integer> actions, double[] rewards) {
        sticks -= actions.get(mover) + 1;
        if (sticks == 0) {
            rewards[mover] = 1;
            rewards[1 - mover] = -1;
        }
        mover = 1 - mover;
    }

    @Override
    public boolean isOver() {
        return sticks == 0;
    }
}
