package dev.bellman.benchmarks;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Field;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Shape;
import dev.bellman.core.Pipeline;
import dev.bellman.core.event.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * Trains PPO to pick from a list, and prints the microseconds of an update and of a step once the JIT has warmed up. Its arguments
 * are the list's bound, its least and greatest length, and the passes over each rollout.
 */
public final class Records {
    private static final int REPEATS = 4;

    private Records() {}

    public static void main(String[] arguments) {
        int[] numbers = Stream.of(arguments).mapToInt(Integer::parseInt).toArray();
        double update = Double.POSITIVE_INFINITY;
        double step = Double.POSITIVE_INFINITY;
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            Progress progress = Pipeline.of("ppo", () -> new Picking(numbers[0], numbers[1], numbers[2]))
                    .set("algorithm", Map.of("epochs", numbers[3], "batch_size", 256, "target_kl", 0, "max_growth", 1))
                    .set("eval", Map.of("every_steps", 0, "final_episodes", 1))
                    .steps(1024L * 400 / numbers[3])
                    .train()
                    .progress();
            update = Math.min(update, 1e6 * progress.seconds() / progress.updates());
            step = Math.min(step, 1e6 * progress.seconds() / progress.steps());
        }
        IO.println(update + " " + step);
    }

    private static final class Picking implements Environment<Map<String, Object>, Map<String, Object>> {
        private final int bound;
        private final int least;
        private final int most;
        private final List<Map<String, Object>> items = new ArrayList<>();
        private Rng random = new Rng(0);

        Picking(int bound, int least, int most) {
            this.bound = bound;
            this.least = least;
            this.most = most;
        }

        @Override
        public Space<Map<String, Object>> observationSpace() {
            return Space.of(List.of(Field.numbers("state", 4), Field.list("items", bound, Field.numbers("x", 6))));
        }

        @Override
        public ActionSpace<Map<String, Object>> actionSpace() {
            return ActionSpace.of(List.of(Field.pick("item", "items")));
        }

        @Override
        public OptionalInt stepLimit() {
            return OptionalInt.of(100);
        }

        @Override
        public Map<String, Object> reset(long seed) {
            random = new Rng(seed);
            return draw();
        }

        @Override
        public Step<Map<String, Object>> step(Map<String, Object> action) {
            return new Step<>(draw(), random.nextDouble(), false);
        }

        private Map<String, Object> draw() {
            items.clear();
            for (int count = random.nextInt(least, most + 1); count > 0; count--) {
                items.add(Map.of("x", Backends.floats(Shape.of(6), random).floats()));
            }
            return Map.of("state", Backends.floats(Shape.of(4), random).floats(), "items", items);
        }
    }
}
