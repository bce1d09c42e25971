package dev.bellman.api.space;

import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.random.RandomGenerator;

/** The integers from 0 to {@code count - 1}. */
public record Discrete(int count) implements ActionSpace<Integer> {
    public Discrete {
        if (count < 1) {
            throw new IllegalArgumentException("A discrete space needs at least one value, not " + count);
        }
    }

    @Override
    public DataType type() {
        return DataType.INT;
    }

    @Override
    public Shape shape() {
        return Shape.SCALAR;
    }

    @Override
    public boolean contains(Integer value) {
        return value >= 0 && value < count;
    }

    @Override
    public Integer sample(RandomGenerator random) {
        return random.nextInt(count);
    }

    @Override
    public void write(Integer value, Tensor batch, int row) {
        if (!contains(value)) {
            throw new IllegalArgumentException(value + " is outside " + this);
        }
        batch.ints()[row] = value;
    }

    @Override
    public Integer read(Tensor batch, int row) {
        return batch.ints()[row];
    }

    @Override
    public String toString() {
        return "Discrete(" + count + ")";
    }
}
