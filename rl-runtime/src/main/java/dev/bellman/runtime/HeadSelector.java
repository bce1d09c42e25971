package dev.bellman.runtime;

import dev.bellman.api.Rng;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.runtime.program.HeadKind;
import dev.bellman.runtime.program.Program;

/** Chooses an action, or one part of it, from a head's outputs. It draws the same random numbers as the policy did in its run. */
final class HeadSelector {
    /** How to choose. */
    enum Mode {
        MOST_LIKELY,
        SAMPLE,
        UNIFORM
    }

    /** Of a discrete choice, one row of bytes that says which values are legal. The caller fills it. */
    final Tensor mask;

    private final HeadKind kind;
    private final ActionSpace<?> space;
    private final Tensor outputs;
    private final float[] deviations;
    private final double[] probabilities;

    HeadSelector(PolicyFile.Head head, ActionSpace<?> space, Program.Instance program) {
        this.space = space;
        kind = head.kind();
        int width = space instanceof Discrete discrete
                ? discrete.count()
                : space.shape().size();
        outputs = Tensor.ofFloats(Shape.of(1, width), program.value(head.output()));
        deviations = program.value(head.deviation());
        if ((kind == HeadKind.SCORES) != (space instanceof Discrete) || deviations.length != width) {
            throw new IllegalArgumentException(kind + " does not suit " + space);
        }
        mask = Tensor.ofBytes(outputs.shape(), new byte[width]);
        probabilities = new double[width];
    }

    boolean isDiscrete() {
        return kind == HeadKind.SCORES;
    }

    int index(Mode mode, Rng random) {
        requireFinite(outputs.floats());
        if (mode == Mode.MOST_LIKELY) {
            return Choices.best(outputs, mask, 0);
        } else if (mode == Mode.UNIFORM) {
            return Choices.uniform(probabilities.length, mask, 0, random);
        }
        Choices.softmax(outputs, mask, 0, probabilities);
        return Choices.sample(probabilities, random.nextDouble());
    }

    /** Writes real numbers from {@code offset} on, which are not yet clipped to their box. */
    void reals(Mode mode, Rng random, float[] action, int offset) {
        Box box = (Box) space;
        float[] means = outputs.floats();
        requireFinite(means);
        if (mode == Mode.UNIFORM) {
            System.arraycopy(box.sample(random), 0, action, offset, means.length);
            return;
        }
        if (mode == Mode.SAMPLE) {
            requireFinite(deviations);
        }
        for (int i = 0; i < means.length; i++) {
            float value = mode == Mode.SAMPLE ? (float) (means[i] + deviations[i] * random.nextGaussian()) : means[i];
            double reach = ((double) box.high(i) - box.low(i)) / 2;
            action[offset + i] =
                    kind == HeadKind.SQUASHED ? (float) (box.low(i) + reach * (1 + StrictMath.tanh(value))) : value;
        }
    }

    private static void requireFinite(float[] values) {
        for (float value : values) {
            if (!Float.isFinite(value)) {
                throw new IllegalArgumentException("The policy's output is " + value + " for this observation");
            }
        }
    }
}
