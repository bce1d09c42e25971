package dev.bellman.env.games;

import dev.bellman.api.Rng;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Breaks ties between moves at random. */
final class BestMoves {
    static final int ILLEGAL = Integer.MIN_VALUE;

    private BestMoves() {}

    /** One of the moves of highest score, each as likely as the others. */
    static int draw(int moves, IntUnaryOperator score, Rng random) {
        int[] scores = IntStream.range(0, moves).map(score).toArray();
        int highest = Arrays.stream(scores).max().orElseThrow();
        int[] best = IntStream.range(0, moves)
                .filter(move -> scores[move] == highest)
                .toArray();
        return best[random.nextInt(best.length)];
    }
}
