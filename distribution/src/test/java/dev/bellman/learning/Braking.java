package dev.bellman.learning;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Each step shows a distance from 0 to 10. Braking (1) is right under 5 and pays 1, as driving on does otherwise.
 *
 * @param sensor what becomes of the distance
 * @param ledger what becomes of the reward
 * @param length of an episode, which terminates unless it is {@code truncated}
 */
record Braking(Distortion sensor, Distortion ledger, int length, boolean truncated) {
    /** What becomes of a value when all copies together have taken {@code step} steps. */
    interface Distortion {
        Distortion NONE = (value, _, _) -> value;

        double apply(double value, long step, Rng random);
    }

    static Braking sensor(Distortion sensor) {
        return new Braking(sensor, Distortion.NONE, 1, false);
    }

    static Braking ledger(Distortion ledger) {
        return new Braking(Distortion.NONE, ledger, 1, false);
    }

    Braking lasting(int steps, boolean cut) {
        return new Braking(sensor, ledger, steps, cut);
    }

    /** The share of decisions that the last policy of a run gets right. */
    double learn(String algorithm, long steps, long seed, Map<String, Object> settings) {
        AtomicLong taken = new AtomicLong();
        Pipeline<float[], Integer> pipeline = Pipeline.of(algorithm, () -> new Road(taken))
                .steps(steps)
                .seed(seed)
                .set("threads", 1)
                .set("eval.every_steps", 0);
        settings.forEach(pipeline::set);
        Policy<float[], Integer> policy = pipeline.train().policy();
        Rng random = new Rng(1);
        int right = 0;
        for (int i = 0; i < 1000; i++) {
            double distance = random.nextDouble(0, 10);
            float shown = (float) sensor.apply(distance, steps, random);
            right += policy.act(new float[] {shown}) == rightAction(distance, shown) ? 1 : 0;
        }
        return right / 1000.0;
    }

    /** A sensor that sees nothing shows a sentinel, and then there is no need to brake. */
    private static int rightAction(double distance, float shown) {
        boolean sentinel = shown == 1e6f || Math.abs(shown) == Float.MAX_VALUE;
        return distance < 5 && !sentinel ? 1 : 0;
    }

    private final class Road implements Environment<float[], Integer> {
        private final AtomicLong taken;
        private Rng random;
        private int right;
        private int steps;

        Road(AtomicLong taken) {
            this.taken = taken;
        }

        @Override
        public Space<float[]> observationSpace() {
            return Box.unbounded(1);
        }

        @Override
        public ActionSpace<Integer> actionSpace() {
            return new Discrete(2);
        }

        @Override
        public float[] reset(long seed) {
            random = new Rng(seed);
            steps = 0;
            return look(taken.get());
        }

        @Override
        public Step<float[]> step(Integer action) {
            long step = taken.getAndIncrement();
            double reward = ledger.apply(action == right ? 1 : 0, step, random);
            boolean last = ++steps == length;
            return new Step<>(look(step + 1), reward, last && !truncated, last && truncated);
        }

        private float[] look(long step) {
            double distance = random.nextDouble(0, 10);
            float shown = (float) sensor.apply(distance, step, random);
            right = rightAction(distance, shown);
            return new float[] {shown};
        }
    }
}
