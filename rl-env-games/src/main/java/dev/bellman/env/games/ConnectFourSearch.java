package dev.bellman.env.games;

import dev.bellman.api.Rng;

/**
 * Negamax with alpha-beta pruning, so many moves deep, counting both sides'. It wins as soon and loses as late as it can see, and
 * takes all other moves as equal.
 */
final class ConnectFourSearch {
    private ConnectFourSearch() {}

    static int move(long own, long other, int depth, Rng random) {
        return BestMoves.draw(ConnectFour.COLUMNS, column -> score(own, other, column, depth, -depth, depth), random);
    }

    /** For the side that makes this move: the depth that is left at a win, its negative at a loss, and otherwise 0. */
    private static int score(long own, long other, int column, int depth, int alpha, int beta) {
        long disc = ConnectFour.landing(own | other, column);
        if (disc == 0) {
            return BestMoves.ILLEGAL;
        }
        if (ConnectFour.hasFour(own | disc)) {
            return depth;
        }
        int reply = BestMoves.ILLEGAL;
        for (int next = 0; depth > 1 && next < ConnectFour.COLUMNS && reply < -alpha; next++) {
            reply = Math.max(reply, score(other, own | disc, next, depth - 1, Math.max(-beta, reply), -alpha));
        }
        return reply == BestMoves.ILLEGAL ? 0 : -reply;
    }
}
