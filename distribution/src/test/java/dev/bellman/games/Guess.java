package dev.bellman.games;

import dev.bellman.api.Rng;
import dev.bellman.api.game.Game;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * One simultaneous move for a team of two in two roles. Each is paid 1 for naming its role. The whole state holds a bonus of 0 or 10
 * that neither sees.
 */
class Guess implements Game<float[], Integer> {
    private int bonus;
    private boolean over;

    @Override
    public int agents() {
        return 2;
    }

    @Override
    public int team(int agent) {
        return 0;
    }

    @Override
    public int roles() {
        return 2;
    }

    @Override
    public Space<float[]> observationSpace() {
        return Box.of(0, 1, 3);
    }

    @Override
    public Optional<Box> stateSpace() {
        return Optional.of(Box.of(0, 10, 1));
    }

    @Override
    public ActionSpace<Integer> actionSpace() {
        return new Discrete(2);
    }

    @Override
    public boolean hasHiddenInformation() {
        return false;
    }

    @Override
    public void reset(long seed) {
        bonus = 10 * new Rng(seed).nextInt(2);
        over = false;
    }

    @Override
    public boolean isActing(int agent) {
        return true;
    }

    @Override
    public float[] observe(int agent) {
        return new float[] {1, 1 - agent, agent};
    }

    @Override
    public float[] state(int agent) {
        return new float[] {bonus};
    }

    @Override
    public void step(List<Integer> actions, double[] rewards) {
        Arrays.setAll(rewards, agent -> bonus + (actions.get(agent) == agent ? 1 : 0));
        over = true;
    }

    @Override
    public boolean isOver() {
        return over;
    }
}
