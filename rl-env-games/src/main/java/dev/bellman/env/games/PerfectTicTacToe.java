package dev.bellman.env.games;

import dev.bellman.api.Rng;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Minimax over the whole game. Among the moves that keep the best outcome, each is as likely as the others. */
final class PerfectTicTacToe {
    private static final int FULL = (1 << TicTacToe.CELLS) - 1;

    private static final Map<Integer, Integer> OUTCOMES = new HashMap<>();

    static {
        outcome(0, 0);
    }

    private PerfectTicTacToe() {}

    static int move(int own, int other, Rng random) {
        return BestMoves.draw(
                TicTacToe.CELLS,
                cell -> isFree(own | other, cell) ? -outcome(other, own | (1 << cell)) : BestMoves.ILLEGAL,
                random);
    }

    /** 1, 0 or -1 for the side that is to move. Once the class is loaded, every position that can arise is known. */
    static int outcome(int own, int other) {
        if (TicTacToe.hasLine(other) || (own | other) == FULL) {
            return TicTacToe.hasLine(other) ? -1 : 0;
        }
        int position = (own << TicTacToe.CELLS) | other;
        Integer known = OUTCOMES.get(position);
        if (known != null) {
            return known;
        }
        int best = IntStream.range(0, TicTacToe.CELLS)
                .filter(cell -> isFree(own | other, cell))
                .map(cell -> -outcome(other, own | (1 << cell)))
                .max()
                .orElseThrow();
        OUTCOMES.put(position, best);
        return best;
    }

    private static boolean isFree(int taken, int cell) {
        return ((taken >> cell) & 1) == 0;
    }
}
