package dev.bellman.algo.dqn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.testkit.TestResources;
import java.io.IOException;
import java.util.Map;

/** What a script in {@code tools} recorded from PyTorch: the data, the weights before and after, and the losses. */
record Recording(
        Map<String, float[]> data,
        Map<String, float[]> before,
        Map<String, float[]> after,
        Map<String, float[]> metrics) {
    static Recording read(String name) throws IOException {
        Map<String, Map<String, float[]>> parts = new ObjectMapper()
                .readValue(Recording.class.getResourceAsStream("/pytorch/" + name + ".json"), new TypeReference<>() {});
        return new Recording(parts.get("data"), parts.get("before"), parts.get("after"), parts.get("metrics"));
    }

    /** Fills each column of {@code batch} that the data has, with the rows from {@code first} on. */
    void fill(Batch batch, int first) {
        for (String name : batch.select(data::containsKey).names()) {
            float[] values = data.get(name);
            if (batch.column(name) instanceof boolean[] flags) {
                for (int row = 0; row < flags.length; row++) {
                    flags[row] = values[first + row] != 0;
                }
            } else {
                fill(batch.tensor(name), values, first);
            }
        }
    }

    void requireSameWeights(TestResources resources) {
        Map<String, float[]> weights = resources.variables();
        after.forEach((key, values) -> assertThat(weights.get(key)).as(key).containsExactly(values, within(1e-5f)));
    }

    private static void fill(Tensor tensor, float[] values, int first) {
        for (int i = 0; i < tensor.shape().size(); i++) {
            float value = values[first * tensor.rowSize() + i];
            switch (tensor.type()) {
                case FLOAT -> tensor.floats()[i] = value;
                case INT -> tensor.ints()[i] = (int) value;
                case BYTE -> tensor.bytes()[i] = (byte) (int) value;
            }
        }
    }
}
