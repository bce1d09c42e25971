package dev.bellman.learning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** With no setting, PPO masters the small games. It prints the figures of {@code docs/games.md}. */
@Tag("learning")
class GamesTest {
    @Test
    void ticTacToeLosesNoGameToPerfectPlay() {
        assertThat(train("tictactoe", 10))
                .filteredOn(result -> result.metrics().get("loss") == 0)
                .hasSizeGreaterThanOrEqualTo(9);
    }

    @Test
    void kuhnPokerIsCloseToAnEquilibrium() {
        assertThat(train("kuhn-poker", 5))
                .allSatisfy(result -> assertThat((Double) result.summary().get("exploitability"))
                        .isLessThanOrEqualTo(0.02));
    }

    @Test
    void spreadMatchesTheAssignmentRule() {
        assertThat(train("spread", 3))
                .allSatisfy(result ->
                        assertThat(result.baseline("assignment").gain().high()).isPositive());
    }

    private static List<Result<?, ?>> train(String game, int seeds) {
        List<Result<?, ?>> results = new ArrayList<>();
        for (long seed = 1001; seed < 1001 + seeds; seed++) {
            Result<?, ?> result = Pipeline.of("ppo", game)
                    .seed(seed)
                    .set("threads", 1)
                    .set("eval.final_episodes", 10_000)
                    .train();
            Map<String, Object> figures = new TreeMap<>(result.summary());
            figures.keySet().retainAll(List.of("seed", "mean_return", "losses", "exploitability", "train_seconds"));
            System.out.println(game + " " + figures
                    + (game.equals("spread")
                            ? " " + result.baseline("assignment").gain()
                            : ""));
            results.add(result);
        }
        return results;
    }
}
