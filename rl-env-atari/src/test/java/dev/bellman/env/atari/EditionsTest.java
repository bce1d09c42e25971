package dev.bellman.env.atari;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.env.Step;
import dev.bellman.core.settings.Settings;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The editions that Gym shipped. Each test is skipped unless its ROM is at hand. */
class EditionsTest {
    private static final Set<String> WITHOUT_LIVES =
            Set.of("carnival", "double_dunk", "ice_hockey", "skiing", "tennis");

    static Stream<String> games() {
        return Game.ALL.stream()
                .filter(game -> game.editions().size() > 1)
                .map(Game::name)
                .filter(name -> !name.equals("defender"));
    }

    /** The published random player chooses at every sixth frame. */
    private static AtariSettings gyms(String game) {
        String md5 = Game.named(game).editions().get(1);
        assumeTrue(RomStore.of(System.getenv()).scan().roms().keySet().stream()
                .anyMatch(rom -> rom.md5().equals(md5)));
        return Settings.of(AtariSettings.class, "{game: " + game + ", rom_md5: '" + md5 + "', frame_skip: 6}");
    }

    @Test
    void gymsRiverRaidIsKnown() {
        assertThat(Game.named("riverraid").editions()).contains("da5096000db5fdaa8d02db57d9367998");
        randomPlayScoresAsPublished("riverraid");
    }

    @Test
    void gymsDefenderIsRefusedByName() {
        AtariSettings settings = gyms("defender");
        assertThatThrownBy(() -> new AtariProvider().create(settings))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("Gym's edition of defender, on which ALE hangs");
    }

    @ParameterizedTest
    @MethodSource("games")
    @Tag("learning")
    void randomPlayScoresAsPublished(String name) {
        double[] scores = new double[10];
        int cutShort = 0;
        Rng random = new Rng(1);
        try (var game = new AtariProvider().create(gyms(name))) {
            for (int episode = 0; episode < scores.length; episode++) {
                game.reset(episode);
                int livesLost = 0;
                Step<byte[]> step;
                do {
                    step = game.step(game.actionSpace().sample(random));
                    scores[episode] += step.reward();
                    livesLost += step.lifeLost() ? 1 : 0;
                } while (!step.ended());
                cutShort += step.terminated() ? 0 : 1;
                assertThat(livesLost).isBetween(WITHOUT_LIVES.contains(name) ? 0 : 1, 12);
            }
        }
        // Now and then that game never brings its ball back.
        assertThat(cutShort).isLessThanOrEqualTo(name.equals("video_pinball") ? 1 : 0);
        double mean = Arrays.stream(scores).average().orElseThrow();
        double error = Math.sqrt(Arrays.stream(scores)
                        .map(score -> (score - mean) * (score - mean))
                        .sum()
                / scores.length
                / (scores.length - 1));
        System.out.printf(
                "%s: %.1f +- %.1f, published %s%n",
                name,
                mean,
                error,
                Game.named(name).baseline().map(b -> "" + b.random()).orElse("none"));
        Game.named(name)
                .baseline()
                .ifPresentOrElse(
                        published -> assertThat(mean)
                                .isCloseTo(
                                        published.random(),
                                        within(3 * error
                                                + 0.2 * Math.abs(published.random())
                                                + 0.002 * Math.abs(published.human()))),
                        () -> assertThat(mean).isPositive());
    }
}
