package dev.bellman.api.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import org.junit.jupiter.api.Test;

class ChoicesTest {
    private static final Tensor SCORES = Tensor.ofFloats(Shape.of(1, 3), 9, 2, 2);
    private static final Tensor FIRST_ILLEGAL = Tensor.ofBytes(Shape.of(1, 3), (byte) 0, (byte) 1, (byte) 1);

    @Test
    void aDrawAtEitherEndOfTheRangeHasAPositiveProbability() {
        double[] justUnderOne = {0, 0.3, 0.6999999, 0};
        assertThat(Choices.sample(justUnderOne, Math.nextDown(1.0))).isEqualTo(2);
        assertThat(Choices.sample(justUnderOne, 0)).isEqualTo(1);
    }

    @Test
    void masksBindEveryChoice() {
        assertThat(Choices.best(SCORES, null, 0)).isZero();
        assertThat(Choices.best(SCORES, FIRST_ILLEGAL, 0)).isEqualTo(1);
        double[] probabilities = new double[3];
        Choices.softmax(SCORES, FIRST_ILLEGAL, 0, probabilities);
        assertThat(probabilities).containsExactly(0, 0.5, 0.5);
        int[] counts = new int[3];
        Rng random = new Rng(1);
        for (int i = 0; i < 10_000; i++) {
            counts[Choices.uniform(3, FIRST_ILLEGAL, 0, random)]++;
        }
        assertThat(counts[0]).isZero();
        assertThat(counts[1]).isBetween(4800, 5200);
    }
}
