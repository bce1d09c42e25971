package dev.bellman.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.bellman.api.Rng;
import dev.bellman.store.Json;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SeriesTest {
    @Property(seed = "1")
    void eachPointIsTheMeanAndRangeOfItsValues(
            @ForAll @IntRange(min = 1, max = 2000) int count, @ForAll @IntRange(min = 2, max = 40) int most) {
        double[] values = new Rng(count).ints(count, -50, 50).asDoubleStream().toArray();
        Series series = new Series(most);
        IntStream.range(0, count).forEach(i -> series.add(i, values[i]));
        ArrayNode low = Json.object().arrayNode();
        ArrayNode high = Json.object().arrayNode();
        series.writeRange(low, high);

        int width = (int) series.perPoint();
        assertThat(series.size()).isEqualTo(Math.ceilDiv(count, width)).isBetween(Math.min(count, most / 2), most);
        for (int point = 0; point < series.size(); point++) {
            int end = Math.min(count, (point + 1) * width);
            DoubleSummaryStatistics expected =
                    Arrays.stream(values, point * width, end).summaryStatistics();
            assertThat(series.step(point)).isEqualTo(end - 1);
            assertThat(series.mean(point)).isEqualTo(expected.getAverage());
            assertThat(low.get(point).asDouble()).isEqualTo(expected.getMin());
            assertThat(high.get(point).asDouble()).isEqualTo(expected.getMax());
        }
    }

    @Test
    void aRunningMeanCoversTheLatestValuesAndForgetsAHugeOne() {
        RunningMean mean = new RunningMean(3);
        assertThat(DoubleStream.of(3, 6, 9, 12, 0).map(mean::add).toArray()).containsExactly(3, 4.5, 6, 9, 7);
        assertThat(DoubleStream.of(1e30, 1, 2, 3).map(mean::add).toArray()).endsWith(2);
    }
}
