package dev.bellman.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KlControllerTest {
    @Test
    void settlesWhereTheDivergenceMeetsItsTarget() {
        KlController controller = new KlController();
        for (int round = 0; round < 50; round++) {
            controller.adapt(0.16 * controller.factor() * controller.factor(), 0.01);
        }
        assertThat(controller.factor()).isCloseTo(0.25, within(1e-6));
    }

    @Test
    void aPolicyThatCannotMoveAtMostDoublesTheRate() {
        KlController controller = new KlController();
        IntStream.range(0, 50).forEach(_ -> controller.adapt(0, 0.01));
        assertThat(controller.factor()).isEqualTo(2);
    }

    @Test
    void aRoundEndsPastTwiceTheTarget() {
        assertThat(KlController.isEnough(0.021, 0.01)).isTrue();
        assertThat(KlController.isEnough(0.019, 0.01)).isFalse();
    }
}
