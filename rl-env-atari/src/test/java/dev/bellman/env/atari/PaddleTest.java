package dev.bellman.env.atari;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.core.settings.Settings;
import dev.bellman.testkit.EnvironmentContract;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PaddleTest extends EnvironmentContract {
    private static final int WHITE = (byte) 0xfc;

    private final Environment<byte[], Integer> game =
            new PaddleProvider().create(Settings.defaults(PaddleSettings.class));

    /** The mean column of the pixels with this much red, in the lowest row below the score that has any. */
    private static double centre(byte[] image, int red) {
        return IntStream.iterate(Paddle.HEIGHT - 1, row -> row - 1)
                .mapToObj(row -> IntStream.range(0, Paddle.WIDTH)
                        .filter(x -> image[3 * (row * Paddle.WIDTH + x)] == red)
                        .average())
                .flatMapToDouble(OptionalDouble::stream)
                .findFirst()
                .orElseThrow();
    }

    private double meanScore(Function<byte[], Integer> policy) {
        double total = 0;
        for (int seed = 0; seed < 30; seed++) {
            Step<byte[]> step = new Step<>(game.reset(seed), 0, false);
            while (!step.ended()) {
                step = game.step(policy.apply(step.observation()));
                total += step.reward();
            }
            assertThat(step.truncated()).isFalse();
        }
        return total / 30;
    }

    @Override
    protected Environment<?, ?> create() {
        return new PaddleProvider().create(Settings.of(PaddleSettings.class, "sticky_probability: 0.25"));
    }

    @Test
    void followingTheBallPassesAndStandingStillDoesNot() {
        double mark = game.passMark().orElseThrow();
        assertThat(meanScore(_ -> 0)).isLessThan(mark / 4);
        assertThat(meanScore(image -> centre(image, WHITE) > centre(image, (byte) 0x84) ? 1 : 2))
                .isGreaterThanOrEqualTo(mark);
    }

    @Test
    void oneFrameDoesNotShowWhereTheBallGoes() {
        Map<Integer, Set<Double>> nextPlaces = new HashMap<>();
        for (int seed = 0; seed < 200; seed++) {
            game.reset(seed);
            nextPlaces
                    .computeIfAbsent(Arrays.hashCode(game.step(0).observation()), _ -> new HashSet<>())
                    .add(centre(game.step(0).observation(), WHITE));
        }
        assertThat(nextPlaces.values()).anyMatch(places -> Collections.max(places) - Collections.min(places) >= 16);
    }
}
