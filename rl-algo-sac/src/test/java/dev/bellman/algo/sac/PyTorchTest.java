package dev.bellman.algo.sac;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bellman.api.agent.Task;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.space.Box;
import dev.bellman.core.settings.Settings;
import dev.bellman.testkit.ReferenceBackend;
import dev.bellman.testkit.TestResources;
import java.io.IOException;
import java.nio.FloatBuffer;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;

/** Ten updates give the losses, errors and weights that {@code tools/record_sac.py} recorded. */
class PyTorchTest {
    private static final Task TASK = Task.of(Box.unbounded(3), Box.of(new float[] {-2, 10}, new float[] {2, 30}));
    private static final int ROWS = 4;
    private static final String COMMON = """
            target_mix: 0.25
            temperature: 0.5
            temperature_rate: 0.05
            target_entropy: -1
            offset_rate: 0
            network: {hidden: [6], standardize: false}
            optimizer: {learning_rate: 0.01, max_gradient_norm: 0}
            """;

    @Test
    void plainSac() throws IOException {
        compare("plain", "policy_value: min\ncritic_layer_norm: false");
    }

    @Test
    void droq() throws IOException {
        compare("droq", """
                policy_value: mean
                policy_every_updates: 2
                critic_layer_norm: true
                critic_dropout: 0.25
                """);
    }

    private void compare(String name, String yaml) throws IOException {
        Map<String, Map<String, float[]>> recorded = new ObjectMapper()
                .readValue(getClass().getResourceAsStream("/pytorch/" + name + ".json"), new TypeReference<>() {});
        Sac sac = (Sac) new SacProvider().create(Settings.of(SacSettings.class, COMMON + yaml), TASK);
        TestResources resources = new TestResources(TASK, new ReferenceBackend(), 1);
        ReplayBatch batch = ReplayBatch.allocate(TASK, ROWS);
        SacUpdate update = new SacUpdate(sac, batch, resources);
        resources.write(Map.of("rewards/unit", new float[] {1}));
        resources.write(recorded.get("before"));
        recorded.get("before")
                .forEach((key, values) -> resources.write(Map.of(key.replace("critics", "targets"), values)));
        RandomGenerator random = new RecordedRandom(recorded.get("random"));

        for (float loss : recorded.get("metrics").get("train/loss")) {
            recorded.get("data").forEach((column, values) -> {
                float[] rows = batch.columns().floats(column);
                System.arraycopy(values, (int) (update.steps() % 3) * rows.length, rows, 0, rows.length);
            });
            update.step(0, 1, random);
            assertThat(update.metrics().get("train/loss")).isCloseTo(loss, withinPercentage(0.001));
        }

        assertThat(update.steps()).isEqualTo(10);
        assertThat(update.errors()).containsExactly(recorded.get("metrics").get("errors"), within(1e-4f));
        recorded.get("after")
                .forEach((key, values) ->
                        assertThat(resources.variables().get(key)).as(key).containsExactly(values, within(1e-5f)));
    }

    /** Gives out the recorded numbers in turn. */
    private static final class RecordedRandom implements RandomGenerator {
        private final FloatBuffer normals;
        private final FloatBuffer uniforms;

        RecordedRandom(Map<String, float[]> numbers) {
            normals = FloatBuffer.wrap(numbers.get("normals"));
            uniforms = FloatBuffer.wrap(numbers.get("uniforms"));
        }

        @Override
        public double nextGaussian() {
            return normals.get();
        }

        @Override
        public double nextDouble() {
            return uniforms.get();
        }

        @Override
        public long nextLong() {
            throw new UnsupportedOperationException();
        }
    }
}
