package dev.bellman.nn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.Rng;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class InitializersTest {
    @Property(seed = "1", tries = 50)
    void theFewerOfRowsAndColumnsAreOrthogonal(
            @ForAll @IntRange(min = 1, max = 40) int rows, @ForAll @IntRange(min = 1, max = 40) int columns) {
        float[] values = Initializers.orthogonal(2)
                .initialize(Shape.of(rows, columns), new Rng(rows))
                .floats();
        int across = rows >= columns ? 1 : columns;
        int along = rows >= columns ? columns : 1;

        for (int a = 0; a < Math.min(rows, columns); a++) {
            for (int b = 0; b <= a; b++) {
                double product = 0;
                for (int i = 0; i < Math.max(rows, columns); i++) {
                    product += values[a * across + i * along] * values[b * across + i * along];
                }
                assertThat(product).isCloseTo(a == b ? 4 : 0, within(1e-4));
            }
        }
    }

    @Test
    void aLargeOrthogonalMatrixHasTheMomentsOfANormalOne() {
        Tensor weights = Initializers.orthogonal(Math.sqrt(3136)).initialize(Shape.of(3136, 512), new Rng(1));

        assertThat(moment(weights, 1)).isCloseTo(0, within(0.01));
        assertThat(moment(weights, 2)).isCloseTo(1, within(0.001));
        assertThat(moment(weights, 4)).isCloseTo(3, within(0.05));
    }

    private static double moment(Tensor tensor, int power) {
        return IntStream.range(0, tensor.shape().size())
                .mapToDouble(i -> Math.pow(tensor.get(i), power))
                .average()
                .orElseThrow();
    }
}
