package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Update;
import org.jspecify.annotations.Nullable;

/** Optimizer steps, each as one pass over the weights, their gradient and their moments. */
final class Optimizers {
    /** About what a weight costs, with its root and division. */
    static final double CYCLES = 1;

    private static final int FIRST = Buffers.FIRST;

    private final float[] weights;
    private final float[] gradient;
    private final float[] scale;
    private final float[] rate;

    /** Takes the buffers of an {@link Update.Descent}. */
    Optimizers(float[] weights, float[] gradient, float[] scale, float[] rate) {
        this.weights = weights;
        this.gradient = gradient;
        this.scale = scale;
        this.rate = rate;
    }

    Span momentum(Update.Momentum update, float[] velocity) {
        float momentum = update.momentum();
        return (from, to) -> {
            float[] w = weights;
            float[] g = gradient;
            float factor = scale[FIRST];
            float step = rate[FIRST];
            for (int i = from; i < to; i++) {
                float next = velocity[i] * momentum + g[i] * factor;
                velocity[i] = FloatMath.flush(next);
                w[i] -= next * step;
            }
        };
    }

    Span rmsProp(Update.RmsProp update, float[] meanSquare, float @Nullable [] mean) {
        float keep = (float) update.decay();
        float take = (float) (1 - update.decay());
        float inside = update.epsilonInsideRoot() ? update.epsilon() : 0;
        float outside = update.epsilonInsideRoot() ? 0 : update.epsilon();
        if (mean == null) {
            return (from, to) -> {
                float[] w = weights;
                float[] g = gradient;
                float factor = scale[FIRST];
                float step = rate[FIRST];
                for (int i = from; i < to; i++) {
                    float x = g[i] * factor;
                    float second = meanSquare[i] * keep + x * x * take;
                    meanSquare[i] = FloatMath.flush(second);
                    w[i] -= x / ((float) Math.sqrt(second + inside) + outside) * step;
                }
            };
        }
        return (from, to) -> {
            float[] w = weights;
            float[] g = gradient;
            float factor = scale[FIRST];
            float step = rate[FIRST];
            for (int i = from; i < to; i++) {
                float x = g[i] * factor;
                float first = mean[i] * keep + x * take;
                float second = meanSquare[i] * keep + x * x * take;
                mean[i] = FloatMath.flush(first);
                meanSquare[i] = FloatMath.flush(second);
                float variance = Math.max(second - first * first, 0);
                w[i] -= x / ((float) Math.sqrt(variance + inside) + outside) * step;
            }
        };
    }

    Span adam(Update.Adam update, float[] mean, float[] meanSquare, float[] epsilon) {
        float keep1 = (float) update.beta1();
        float take1 = (float) (1 - update.beta1());
        float keep2 = (float) update.beta2();
        float take2 = (float) (1 - update.beta2());
        return (from, to) -> {
            float[] w = weights;
            float[] g = gradient;
            float factor = scale[FIRST];
            float step = rate[FIRST];
            float floor = epsilon[FIRST];
            for (int i = from; i < to; i++) {
                float x = g[i] * factor;
                float first = mean[i] * keep1 + x * take1;
                float second = meanSquare[i] * keep2 + x * x * take2;
                mean[i] = FloatMath.flush(first);
                meanSquare[i] = FloatMath.flush(second);
                w[i] -= first / ((float) Math.sqrt(second) + floor) * step;
            }
        };
    }
}
