package dev.bellman.env.games;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.game.Game;
import dev.bellman.testkit.GameContract;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectFourTest extends GameContract {
    @Override
    protected Game<?, ?> createGame() {
        return new ConnectFour();
    }

    /** As counted by Edelkamp and Kissmann, and by Tromp (OEIS A212693). */
    @Test
    void hasThePublishedNumberOfPositionsAfterEightMoves() {
        Set<List<Long>> positions = Set.of(List.of(0L, 0L));
        for (int move = 0; move < 8; move++) {
            Set<List<Long>> next = new HashSet<>();
            for (List<Long> sides : positions) {
                for (int column = 0; column < ConnectFour.COLUMNS && !ConnectFour.hasFour(sides.get(1)); column++) {
                    long disc = ConnectFour.landing(sides.get(0) | sides.get(1), column);
                    if (disc != 0) {
                        next.add(List.of(sides.get(1), sides.get(0) | disc));
                    }
                }
            }
            positions = next;
        }
        assertThat(positions).hasSize(184_275);
    }

    @ParameterizedTest
    @CsvSource({"0011223, 1", "01122323363, 1", "65544343303, 1", "01010161, -1", "0000001111, 0"})
    void linesWinInEveryDirection(String moves, double reward) {
        ConnectFour game = new ConnectFour();
        double[] rewards = new double[2];
        for (char move : moves.toCharArray()) {
            assertThat(game.isOver()).isFalse();
            game.step(List.of(move - '0', move - '0'), rewards);
        }
        assertThat(rewards[0]).isEqualTo(reward);
    }

    @Test
    void theSearchTakesAMoveThatPlainMinimaxRanksFirst() {
        Rng random = new Rng(1);
        for (int game = 0; game < 30; game++) {
            long[] sides = new long[2];
            for (int move = 0; move < 42 && !ConnectFour.hasFour(sides[1 - move % 2]); move++) {
                long own = sides[move % 2];
                long other = sides[1 - move % 2];
                assertThat(minimax(own, other, ConnectFourSearch.move(own, other, 4, random), 4))
                        .isEqualTo(best(own, other, 4));
                sides[move % 2] |=
                        ConnectFour.landing(own | other, ConnectFourSearch.move(own, other, 1 + game % 2, random));
            }
        }
    }

    private static int best(long own, long other, int depth) {
        return IntStream.range(0, depth == 0 ? 0 : ConnectFour.COLUMNS)
                .filter(column -> ConnectFour.landing(own | other, column) != 0)
                .map(column -> minimax(own, other, column, depth))
                .max()
                .orElse(0);
    }

    private static int minimax(long own, long other, int column, int depth) {
        long after = own | ConnectFour.landing(own | other, column);
        return ConnectFour.hasFour(after) ? depth : -best(other, after, depth - 1);
    }
}
