package dev.bellman.api.space;

import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.Objects;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Arrays of finite floats with a shape, each element between its own inclusive bounds, which may be infinite. */
public final class Box implements ActionSpace<float[]> {
    private final Shape shape;
    private final float[] low;
    private final float[] high;

    public Box(Shape shape, float[] low, float[] high) {
        if (low.length != shape.size() || high.length != shape.size()) {
            throw new IllegalArgumentException(
                    "A box of shape " + shape + " needs " + shape.size() + " bounds on each side");
        }
        for (int i = 0; i < low.length; i++) {
            if (!(low[i] <= high[i])) {
                throw new IllegalArgumentException("Element " + i + " has the bounds " + low[i] + " to " + high[i]);
            }
        }
        this.shape = shape;
        this.low = low.clone();
        this.high = high.clone();
    }

    /** Vectors whose elements each have their own bounds. */
    public static Box of(float[] low, float[] high) {
        return new Box(Shape.of(low.length), low, high);
    }

    /** Arrays whose elements share their bounds. */
    public static Box of(float low, float high, int... dims) {
        Shape shape = Shape.of(dims);
        float[] lows = new float[shape.size()];
        float[] highs = new float[shape.size()];
        Arrays.fill(lows, low);
        Arrays.fill(highs, high);
        return new Box(shape, lows, highs);
    }

    public static Box unbounded(int... dims) {
        return of(Float.NEGATIVE_INFINITY, Float.POSITIVE_INFINITY, dims);
    }

    public float low(int element) {
        return low[element];
    }

    public float high(int element) {
        return high[element];
    }

    /** Moves each element of {@code value} into its bounds. */
    public void clip(float[] value) {
        for (int i = 0; i < low.length; i++) {
            value[i] = Math.min(high[i], Math.max(value[i], low[i]));
        }
    }

    @Override
    public DataType type() {
        return DataType.FLOAT;
    }

    @Override
    public Shape shape() {
        return shape;
    }

    @Override
    public boolean contains(float[] value) {
        return value.length == low.length
                && IntStream.range(0, low.length)
                        .allMatch(i -> Float.isFinite(value[i]) && value[i] >= low[i] && value[i] <= high[i]);
    }

    @Override
    public float[] sample(RandomGenerator random) {
        float[] value = new float[low.length];
        for (int i = 0; i < value.length; i++) {
            double width = (double) high[i] - low[i];
            value[i] = (float) (Double.isFinite(width) ? low[i] + width * random.nextDouble() : random.nextGaussian());
        }
        clip(value);
        return value;
    }

    @Override
    public void write(float[] value, Tensor batch, int row) {
        if (value.length != low.length) {
            throw new IllegalArgumentException(value.length + " floats do not fit " + this);
        }
        float[] rows = batch.floats();
        for (int i = 0; i < value.length; i++) {
            if (!Float.isFinite(value[i])) {
                throw new IllegalArgumentException("element " + i + " is " + value[i]);
            }
            rows[row * value.length + i] = value[i];
        }
    }

    @Override
    public float[] read(Tensor batch, int row) {
        return Arrays.copyOfRange(batch.floats(), row * low.length, (row + 1) * low.length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Box box
                && shape.equals(box.shape)
                && Arrays.equals(low, box.low)
                && Arrays.equals(high, box.high);
    }

    @Override
    public int hashCode() {
        return Objects.hash(shape, Arrays.hashCode(low), Arrays.hashCode(high));
    }

    @Override
    public String toString() {
        return "Box" + shape;
    }
}
