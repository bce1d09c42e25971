package dev.bellman.env.games;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.game.Game;
import dev.bellman.testkit.GameContract;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TicTacToeTest extends GameContract {
    @Override
    protected Game<?, ?> createGame() {
        return new TicTacToe();
    }

    @Test
    void hasThePublishedNumbersOfGames() {
        int[] byOutcome = new int[3];
        count(new ArrayList<>(), byOutcome);
        assertThat(byOutcome).containsExactly(77_904, 46_080, 131_184);
    }

    @Test
    void perfectPlayOpensAnywhereAndAnswersACornerInTheCentre() {
        Rng random = new Rng(1);
        assertThat(IntStream.range(0, 200)
                        .map(_ -> PerfectTicTacToe.move(0, 0, random))
                        .distinct())
                .hasSize(9);
        assertThat(IntStream.range(0, 200).map(_ -> PerfectTicTacToe.move(0, 1, random)))
                .containsOnly(4);
        assertThat(PerfectTicTacToe.outcome(0, 0)).isZero();
    }

    private static void count(List<Integer> moves, int[] byOutcome) {
        TicTacToe game = new TicTacToe();
        double[] rewards = new double[2];
        moves.forEach(move -> game.step(List.of(move, move), rewards));
        if (game.isOver()) {
            byOutcome[1 + (int) rewards[0]]++;
            return;
        }
        for (int cell = 0; cell < TicTacToe.CELLS; cell++) {
            if (game.isLegal(moves.size() % 2, cell)) {
                moves.add(cell);
                count(moves, byOutcome);
                moves.removeLast();
            }
        }
    }
}
