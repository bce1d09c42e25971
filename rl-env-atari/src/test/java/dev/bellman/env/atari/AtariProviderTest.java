package dev.bellman.env.atari;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.Benchmarked;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AtariProviderTest {
    @ParameterizedTest
    @CsvSource({
        "ALE/Pong-v5, pong, 0.25",
        "PongNoFrameskip-v4, pong, 0",
        "ALE/UpNDown-v5, up_n_down, 0.25",
        "ALE/TicTacToe3D-v5, tic_tac_toe_3d, 0.25"
    })
    void gymnasiumsNamesKeepTheirStickyActions(String alias, String game, double sticky) {
        Map<String, Object> implied = new AtariProvider().aliases().get(alias);
        assertThat(implied).containsEntry("game", game);
        assertThat(((Number) implied.get("sticky_probability")).doubleValue()).isEqualTo(sticky);
    }

    @Test
    void versionFiveHasNoNoopStartsAndIgnoresLives() {
        assertThat(new AtariProvider().aliases().get("ALE/Pong-v5"))
                .containsEntry("max_noop_frames", 0)
                .containsEntry("life_loss_terminal", false);
    }

    @Test
    void gamesAreFoundHoweverTheirNamesAreWritten() {
        assertThat(Stream.of("SpaceInvaders", "space-invaders", "Space Invaders")
                        .map(Game::named)
                        .map(Game::name))
                .containsOnly("space_invaders");
        assertThatThrownBy(() -> Game.named("doom"))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("breakout");
    }

    @Test
    void theUsualFiftySevenHavePublishedBaselines() {
        assertThat(Game.ALL)
                .hasSize(104)
                .filteredOn(game -> game.baseline().isPresent())
                .hasSize(57);
        assertThat(Game.named("riverraid").passMark()).hasValue(8316);
        assertThat(Game.named("boxing").passMark()).isEmpty();
        assertThat(Game.named("pong").baseline()).hasValue(new Benchmarked.Baseline(-20.7, 14.6));
    }
}
