package dev.bellman.env.games;

import dev.bellman.api.env.Rendered;
import dev.bellman.api.game.Game;
import dev.bellman.api.game.Opponent;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Connect Four on 6 rows and 7 columns. An action is a column. An agent sees an image with three channels: its own discs, its
 * opponent's, and the cells where the next disc would land.
 */
public final class ConnectFour implements Game<byte[], Integer>, Rendered {
    static final int ROWS = 6;
    static final int COLUMNS = 7;

    private static final int CHANNELS = 3;

    /** The bits of a column, from the bottom up. The one above the board stays clear, so that no line wraps around. */
    private static final int STRIDE = ROWS + 1;

    private final long[] discs = new long[2];
    private int moves;

    @Override
    public int agents() {
        return 2;
    }

    @Override
    public Bytes observationSpace() {
        return Bytes.of(ROWS, COLUMNS, CHANNELS);
    }

    @Override
    public Discrete actionSpace() {
        return new Discrete(COLUMNS);
    }

    @Override
    public boolean hasHiddenInformation() {
        return false;
    }

    @Override
    public void reset(long seed) {
        Arrays.fill(discs, 0);
        moves = 0;
    }

    @Override
    public boolean isActing(int agent) {
        return moves % 2 == agent;
    }

    @Override
    public byte[] observe(int agent) {
        byte[] seen = new byte[ROWS * COLUMNS * CHANNELS];
        for (int column = 0; column < COLUMNS; column++) {
            long landing = landing(discs[0] | discs[1], column);
            for (int row = 0; row < ROWS; row++) {
                int at = (row * COLUMNS + column) * CHANNELS;
                int bit = bit(row, column);
                seen[at] = pixel(discs[agent], bit);
                seen[at + 1] = pixel(discs[1 - agent], bit);
                seen[at + 2] = pixel(landing, bit);
            }
        }
        return seen;
    }

    @Override
    public boolean isLegal(int agent, Integer column) {
        return landing(discs[0] | discs[1], column) != 0;
    }

    @Override
    public void step(List<Integer> actions, double[] rewards) {
        int mover = moves++ % 2;
        discs[mover] |= landing(discs[0] | discs[1], actions.get(mover));
        if (hasFour(discs[mover])) {
            rewards[mover] = 1;
            rewards[1 - mover] = -1;
        }
    }

    @Override
    public boolean isOver() {
        return moves == ROWS * COLUMNS || hasFour(discs[0]) || hasFour(discs[1]);
    }

    @Override
    public Map<String, Opponent<Integer>> opponents() {
        return Map.of("depth-2", search(2), "depth-4", search(4), "depth-6", search(6));
    }

    @Override
    public BufferedImage render() {
        return Boards.draw(ROWS, COLUMNS, (row, column) -> Boards.owner(discs[0], discs[1], bit(row, column)));
    }

    @Override
    public int stepsPerSecond() {
        return 1;
    }

    /** The bit of a column's lowest free cell, or 0 if it is full. */
    static long landing(long taken, int column) {
        long bottom = 1L << (column * STRIDE);
        return (taken + bottom) & (((1L << ROWS) - 1) * bottom);
    }

    static boolean hasFour(long cells) {
        return hasFour(cells, 1) || hasFour(cells, STRIDE - 1) || hasFour(cells, STRIDE) || hasFour(cells, STRIDE + 1);
    }

    private static boolean hasFour(long cells, int direction) {
        long pairs = cells & (cells >> direction);
        return (pairs & (pairs >> (2 * direction))) != 0;
    }

    private Opponent<Integer> search(int depth) {
        return (agent, random) -> ConnectFourSearch.move(discs[agent], discs[1 - agent], depth, random);
    }

    private static int bit(int row, int column) {
        return column * STRIDE + ROWS - 1 - row;
    }

    private static byte pixel(long cells, int bit) {
        return (byte) (255 * ((cells >> bit) & 1));
    }
}
