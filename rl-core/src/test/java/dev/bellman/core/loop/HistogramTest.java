package dev.bellman.core.loop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class HistogramTest {
    @Test
    void wholeNumbersHaveABinEachWhileTheyFit() {
        Histogram histogram = new Histogram(true);
        DoubleStream.of(2, -1, 2).forEach(histogram::add);
        assertThat(histogram.from()).isEqualTo(-1);
        assertThat(histogram.counts()).containsExactly(1L, 0L, 0L, 2L);

        histogram.add(100);
        assertThat(histogram.width()).isEqualTo(2);
        assertThat(histogram.counts()).startsWith(1L, 0L, 2L).endsWith(0L, 1L).hasSize(52);
    }

    @Test
    void binsDoNotDependOnTheOrder() {
        double[] values = new Rng(1).doubles(500, -3e6, 7).toArray();
        Histogram shuffled = new Histogram(false);
        Histogram sorted = new Histogram(false);
        DoubleStream.of(values).forEach(shuffled::add);
        DoubleStream.of(values).sorted().forEach(sorted::add);

        assertThat(shuffled.from()).isEqualTo(sorted.from());
        assertThat(shuffled.counts()).isEqualTo(sorted.counts());
        assertThat(shuffled.counts().getFirst())
                .isEqualTo(DoubleStream.of(values)
                        .filter(value -> value < sorted.from() + sorted.width())
                        .count());
    }
}
