package dev.bellman.games;

import dev.bellman.api.game.Game;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import java.util.Arrays;
import java.util.List;

/**
 * Six turns for a team of three. Agent 0 acts in all. Agent 1 works turns 1 and 2, and another takes its number for turn 5. Agent 2
 * acts in turn 0 and leaves. Turn t pays every agent 10^t. All see the turn, in one array.
 */
class Shifts implements Game<float[], Integer> {
    private final float[] seen = new float[2];
    private int turn;

    @Override
    public int agents() {
        return 3;
    }

    @Override
    public int team(int agent) {
        return 0;
    }

    @Override
    public Space<float[]> observationSpace() {
        return Box.of(0, 6, 2);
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
        turn = 0;
    }

    @Override
    public boolean isPresent(int agent) {
        return agent == 0 || (agent == 1 ? turn == 1 || turn == 2 || turn >= 5 : turn == 0);
    }

    @Override
    public boolean isActing(int agent) {
        return isPresent(agent);
    }

    @Override
    public float[] observe(int agent) {
        seen[0] = agent;
        seen[1] = turn;
        return seen;
    }

    @Override
    public void step(List<Integer> actions, double[] rewards) {
        Arrays.fill(rewards, Math.pow(10, turn++));
    }

    @Override
    public boolean isOver() {
        return turn == 6;
    }
}
