package dev.bellman.nn;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;

/** Standardises vectors by their {@link RobustMoments}, on the host or in a graph. */
public final class Normalizer implements Stateful {
    /** In deviations: what an element that has hardly varied so far can do to a network. */
    private static final double LIMIT = 10;

    /** The deviations beyond which a value grows as its logarithm. */
    private static final double KNEE = 3;

    private final RobustMoments moments;
    private final float[] means;
    private final float[] scales;

    /** For vectors of {@code size} elements. */
    public Normalizer(int size) {
        moments = new RobustMoments(size);
        means = new float[size];
        scales = new float[size];
        refresh();
    }

    /** Standardises {@code [batch, size]} by means and scales {@code [size]}. */
    public static Node standardize(Node rows, Node means, Node scales, NetworkSettings.Tails tails) {
        Node scores = scores(rows, means, scales);
        return switch (tails) {
            case CLIP -> scores.clip(-LIMIT, LIMIT);
            case LOG -> {
                Node logs = scores.abs()
                        .minus(KNEE - 1)
                        .clip(1, StrictMath.exp(LIMIT - KNEE))
                        .log();
                yield scores.clip(-KNEE, KNEE).times(logs.times(1 / KNEE).plus(1));
            }
        };
    }

    /** As {@link RobustMoments#add}. It takes effect at the next {@link #refresh}. */
    public boolean add(float[] values, int offset, int streams) {
        return moments.add(values, offset, streams);
    }

    /** The number of vectors added. */
    public long count() {
        return moments.count();
    }

    /** Brings the means and scales up to date. */
    public void refresh() {
        for (int i = 0; i < means.length; i++) {
            means[i] = (float) moments.mean(i);
            scales[i] = (float) moments.inverseDeviation(i);
        }
    }

    public Tensor means() {
        return Tensor.ofFloats(Shape.of(means.length), means);
    }

    public Tensor scales() {
        return Tensor.ofFloats(Shape.of(scales.length), scales);
    }

    /** Standardises one vector, and clips it at {@code limit} deviations. */
    public void apply(float[] values, float limit, float[] standardized) {
        for (int i = 0; i < standardized.length; i++) {
            standardized[i] = Math.clamp((values[i] - means[i]) * scales[i], -limit, limit);
        }
    }

    /** Likewise for a batch of any shape, with the present means and scales as constants. */
    public Node apply(Node batch, float limit) {
        return scores(batch.flatten(), Node.constant(means()), Node.constant(scales()))
                .clip(-limit, limit)
                .reshape(batch.shape());
    }

    @Override
    public void sync(State state) {
        state.sync("moments", moments);
    }

    private static Node scores(Node rows, Node means, Node scales) {
        return rows.minus(means.repeatRows(rows.dim(0))).times(scales.repeatRows(rows.dim(0)));
    }
}
