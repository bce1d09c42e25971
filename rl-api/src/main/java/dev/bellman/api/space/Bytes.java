package dev.bellman.api.space;

import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.random.RandomGenerator;

/** Arrays of unsigned bytes with a shape. An image is {@code [height, width]} or {@code [height, width, channels]}. */
public record Bytes(Shape shape) implements Space<byte[]> {
    public static Bytes of(int... dims) {
        return new Bytes(Shape.of(dims));
    }

    @Override
    public DataType type() {
        return DataType.BYTE;
    }

    @Override
    public boolean contains(byte[] value) {
        return value.length == shape.size();
    }

    @Override
    public byte[] sample(RandomGenerator random) {
        byte[] value = new byte[shape.size()];
        random.nextBytes(value);
        return value;
    }

    @Override
    public void write(byte[] value, Tensor batch, int row) {
        if (!contains(value)) {
            throw new IllegalArgumentException(value.length + " bytes do not fit " + this);
        }
        System.arraycopy(value, 0, batch.bytes(), row * value.length, value.length);
    }

    @Override
    public byte[] read(Tensor batch, int row) {
        return Arrays.copyOfRange(batch.bytes(), row * shape.size(), (row + 1) * shape.size());
    }

    @Override
    public String toString() {
        return "Bytes" + shape;
    }
}
