package dev.bellman.env.games;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.game.Game;
import dev.bellman.testkit.GameContract;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KuhnPokerTest extends GameContract {
    @Override
    protected Game<?, ?> createGame() {
        return new KuhnPoker();
    }

    /** In deal 0 the first agent has the lower card. */
    @ParameterizedTest
    @CsvSource({"00, -1", "11, -2", "10, 1", "010, -1", "011, -2"})
    void paysAsKuhnSays(String moves, double reward) {
        KuhnPoker game = new KuhnPoker();
        game.deal(0);
        double[] rewards = new double[2];
        moves.chars().forEach(move -> game.step(List.of(move - '0', move - '0'), rewards));
        assertThat(game.isOver()).isTrue();
        assertThat(rewards).containsExactly(reward, -reward);
    }
}
