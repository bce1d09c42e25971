package example.supervised;

import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;

/** A row of features and a class for each example. */
record Examples(Tensor features, Tensor labels) {
    int size() {
        return labels.shape().size();
    }

    /** Room for {@code rows} examples of this kind. */
    Examples blank(int rows) {
        return new Examples(
                Tensor.zeros(features.type(), features.shape().with(0, rows)),
                Tensor.zeros(DataType.INT, Shape.of(rows)));
    }
}
