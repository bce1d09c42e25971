package dev.bellman.benchmarks;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.core.Pipeline;
import dev.bellman.env.cartpole.CartPole;
import java.nio.file.Path;
import java.util.OptionalInt;

/**
 * Trains through the Java API and prints the seconds that it took. Its arguments are a settings file and, for a slow
 * CartPole if the file names no environment, the algorithm and the microseconds of work in each step.
 */
public final class Train {
    private Train() {}

    public static void main(String[] arguments) {
        Pipeline<?, ?> pipeline = arguments.length == 1
                ? Pipeline.create()
                : Pipeline.of(arguments[1], () -> new Slow(new CartPole(), Long.parseLong(arguments[2]) * 1000));
        IO.println(pipeline.config(Path.of(arguments[0])).train().progress().seconds());
    }

    private record Slow(CartPole inner, long nanos) implements Environment<float[], Integer> {
        @Override
        public Box observationSpace() {
            return inner.observationSpace();
        }

        @Override
        public Discrete actionSpace() {
            return inner.actionSpace();
        }

        @Override
        public OptionalInt stepLimit() {
            return inner.stepLimit();
        }

        @Override
        public float[] reset(long seed) {
            return inner.reset(seed);
        }

        @Override
        public Step<float[]> step(Integer action) {
            long start = System.nanoTime();
            while (System.nanoTime() - start < nanos) {
                Thread.onSpinWait();
            }
            return inner.step(action);
        }
    }
}
