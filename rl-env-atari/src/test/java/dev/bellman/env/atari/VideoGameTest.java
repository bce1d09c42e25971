package dev.bellman.env.atari;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.env.Step;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VideoGameTest {
    private final Arcade console = new Arcade();

    private VideoGame started(String settings) {
        VideoGame game = console.game("max_noop_frames: 0, " + settings);
        game.reset(0);
        return game;
    }

    @Test
    void holdsAnActionAndSumsItsRewardsUntilTheGameIsOver() {
        VideoGame game = started("");
        assertThat(game.step(1).reward()).isEqualTo(28);
        assertThat(game.step(1)).returns(7.0, Step::reward).returns(true, Step::terminated);
        assertThat(console.received).containsExactly(1, 1, 1, 1, 1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLostLifeIsReportedWhileTheGameGoesOn(boolean terminal) {
        VideoGame game = started("frame_skip: 1, life_loss_terminal: " + terminal);
        assertThat(game.step(1)).returns(terminal, Step::lifeLost).returns(false, Step::ended);
        assertThat(game.step(0).lifeLost()).isFalse();
    }

    @Test
    void poolingShowsWhatEitherOfTheLastTwoFramesDoes() {
        assertThat(started("").step(0).observation()).containsExactly(255, 255, 255, 255, 0, 0);
        assertThat(started("pool_frames: false").step(0).observation()).containsExactly(255, 255, 255, 0, 0, 255);
    }

    @Test
    void aGameStartsWithOneToThirtyNoops() {
        VideoGame game = console.game("");
        Set<Integer> counts = new TreeSet<>();
        for (int seed = 0; seed < 500; seed++) {
            game.reset(seed);
            assertThat(console.received).containsOnly(Console.IDLE);
            counts.add(console.received.size());
        }
        assertThat(counts)
                .containsExactlyElementsOf(IntStream.rangeClosed(1, 30).boxed().toList());
    }

    @Test
    void aGameThatEndsDuringItsNoopsIsRestarted() {
        console.framesUntilOver = 1;
        console.game("").reset(0);
        assertThat(console.isOver()).isFalse();
    }

    @Test
    void whatSticksAtTheStartIsNoInputRatherThanTheFirstAction() {
        started("sticky_probability: 1").step(2);

        assertThat(console.received).containsOnly(Console.IDLE);
    }

    @Test
    void aStickyActionOutlastsItsStepAQuarterOfTheTime() {
        VideoGame game = started("frame_skip: 1, sticky_probability: 0.25");
        while (!console.received.contains(0)) {
            game.step(0);
        }
        int held = 0;
        int stuck = 0;
        for (int frame = 0; frame < 4000; frame++) {
            game.step(2 - held);
            stuck += console.received.getLast() == held ? 1 : 0;
            held = console.received.getLast();
        }
        assertThat(stuck).isBetween(900, 1100);
    }

    @Test
    void theFrameCapTruncates() {
        VideoGame game = started("max_episode_frames: 6");
        assertThat(game.step(0).ended()).isFalse();
        assertThat(game.step(0)).returns(true, Step::truncated).returns(false, Step::terminated);
        assertThat(console.received).hasSize(6);
    }
}
