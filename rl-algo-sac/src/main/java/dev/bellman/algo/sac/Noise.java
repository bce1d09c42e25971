package dev.bellman.algo.sac;

import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Inputs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** The random inputs of one graph. A graph draws nothing itself, so every backend sees the same numbers. */
final class Noise {
    private final String name;
    private final Inputs inputs;
    private final List<Consumer<RandomGenerator>> draws = new ArrayList<>();

    Noise(String name, Inputs inputs) {
        this.name = name;
        this.inputs = inputs;
    }

    /** Standard normal numbers. */
    Node normal(Shape shape) {
        return input(shape, (values, random) -> {
            for (int i = 0; i < values.length; i++) {
                values[i] = (float) random.nextGaussian();
            }
        });
    }

    /** Sets each element to 0 with the chance {@code rate}, and scales the others to keep the mean (Srivastava et al., 2014). */
    Node dropout(Node x, double rate) {
        if (rate == 0) {
            return x;
        }
        double logKept = StrictMath.log1p(-rate);
        return x.times(input(x.shape(), (mask, random) -> {
            Arrays.fill(mask, (float) (1 / (1 - rate)));
            // The gaps between dropped elements are geometric, so one number is drawn for each of those alone.
            for (double at = gap(random, logKept); at < mask.length; at += 1 + gap(random, logKept)) {
                mask[(int) at] = 0;
            }
        }));
    }

    /** Fills every input anew, in the order in which they were stated. */
    void draw(RandomGenerator random) {
        draws.forEach(draw -> draw.accept(random));
    }

    private static double gap(RandomGenerator random, double logKept) {
        return Math.floor(StrictMath.log(1 - random.nextDouble()) / logKept);
    }

    private Node input(Shape shape, BiConsumer<float[], RandomGenerator> fill) {
        Tensor buffer = Tensor.zeros(DataType.FLOAT, shape);
        draws.add(random -> fill.accept(buffer.floats(), random));
        return inputs.of(name + draws.size(), buffer);
    }
}
