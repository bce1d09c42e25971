package dev.bellman.env.games;

import dev.bellman.api.env.Rendered;
import dev.bellman.api.game.Game;
import dev.bellman.api.game.Opponent;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Tic-tac-toe. An action is a cell, row by row. An agent sees its own marks, then its opponent's, as nine numbers each. */
public final class TicTacToe implements Game<float[], Integer>, Rendered {
    static final int CELLS = 9;
    private static final int[] LINES = {0007, 0070, 0700, 0111, 0222, 0444, 0421, 0124};

    /** Each agent's cells, a bit for each. */
    private final int[] marks = new int[2];

    private int moves;

    @Override
    public int agents() {
        return 2;
    }

    @Override
    public Box observationSpace() {
        return Box.of(0, 1, 2 * CELLS);
    }

    @Override
    public Discrete actionSpace() {
        return new Discrete(CELLS);
    }

    @Override
    public boolean hasHiddenInformation() {
        return false;
    }

    @Override
    public void reset(long seed) {
        Arrays.fill(marks, 0);
        moves = 0;
    }

    @Override
    public boolean isActing(int agent) {
        return moves % 2 == agent;
    }

    @Override
    public float[] observe(int agent) {
        float[] seen = new float[2 * CELLS];
        for (int cell = 0; cell < CELLS; cell++) {
            seen[cell] = (marks[agent] >> cell) & 1;
            seen[CELLS + cell] = (marks[1 - agent] >> cell) & 1;
        }
        return seen;
    }

    @Override
    public boolean isLegal(int agent, Integer cell) {
        return (((marks[0] | marks[1]) >> cell) & 1) == 0;
    }

    @Override
    public void step(List<Integer> actions, double[] rewards) {
        int mover = moves++ % 2;
        marks[mover] |= 1 << actions.get(mover);
        if (hasLine(marks[mover])) {
            rewards[mover] = 1;
            rewards[1 - mover] = -1;
        }
    }

    @Override
    public boolean isOver() {
        return moves == CELLS || hasLine(marks[0]) || hasLine(marks[1]);
    }

    @Override
    public Map<String, Opponent<Integer>> opponents() {
        return Map.of("perfect", (agent, random) -> PerfectTicTacToe.move(marks[agent], marks[1 - agent], random));
    }

    @Override
    public BufferedImage render() {
        return Boards.draw(3, 3, (row, column) -> Boards.owner(marks[0], marks[1], 3 * row + column));
    }

    @Override
    public int stepsPerSecond() {
        return 1;
    }

    static boolean hasLine(int cells) {
        for (int line : LINES) {
            if ((cells & line) == line) {
                return true;
            }
        }
        return false;
    }
}
