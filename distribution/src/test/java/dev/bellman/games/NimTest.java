package dev.bellman.games;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.game.Game;
import dev.bellman.api.game.GameEnvironment;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import dev.bellman.testkit.GameContract;
import org.junit.jupiter.api.Test;

class NimTest extends GameContract {
    @Override
    protected Game<?, ?> createGame() {
        return new Nim();
    }

    @Test
    void itsRulesAloneAreEnoughToLearnPerfectPlay() {
        Result<float[], Integer> result = Pipeline.of("ppo", () -> GameEnvironment.of(new Nim()))
                .steps(60_000)
                .train();
        for (int sticks : new int[] {1, 2, 3, 5, 6, 7, 9, 10, 11}) {
            float[] seen = new float[12];
            seen[sticks] = 1;
            int left = sticks;
            assertThat(result.policy().act(seen, action -> action < left) + 1).isEqualTo(sticks % 4);
        }
    }
}
