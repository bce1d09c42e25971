package dev.bellman.env.remote;

import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Tensor;

/**
 * A column of the Arrow batches that go to and from a worker: a fixed-size list of numbers in each row.
 *
 * @param type Arrow's and NumPy's name for its numbers
 */
record WireColumn(String name, String type, int width) {
    /** Which of a worker's copies each row of a request is for. */
    static final WireColumn COPIES = new WireColumn("copies", "int32", 1);

    static final WireColumn SEEDS = new WireColumn("seeds", "int64", 1);

    /** Whether the copy has metrics to ask for. */
    static final WireColumn MEASURED = new WireColumn("measured", "uint8", 1);

    /** Whether a legal action was taken in place of the one that was sent. */
    static final WireColumn REPLACED = new WireColumn("replaced", "uint8", 1);

    /** The form in which a batch's column travels. */
    static WireColumn of(Batch batch, String name) {
        return switch (batch.column(name)) {
            case Tensor tensor ->
                new WireColumn(
                        name,
                        switch (tensor.type()) {
                            case FLOAT -> "float32";
                            case INT -> "int32";
                            case BYTE -> "uint8";
                        },
                        tensor.rowSize());
            case double[] _ -> new WireColumn(name, "float64", 1);
            default -> new WireColumn(name, "uint8", 1);
        };
    }

    int rowBytes() {
        return width
                * switch (type) {
                    case "uint8" -> 1;
                    case "float32", "int32" -> 4;
                    default -> 8;
                };
    }
}
