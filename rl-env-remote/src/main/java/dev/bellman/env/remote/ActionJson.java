package dev.bellman.env.remote;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.store.Json;
import java.util.stream.IntStream;

/** An action in a question or an answer: the numbers of its row. */
final class ActionJson {
    private ActionJson() {}

    @SuppressWarnings("unchecked") // A value of another type is refused by the space.
    static JsonNode write(ActionSpace<?> space, Object action) {
        Tensor row = space.batch(1);
        ((Space<Object>) space).write(action, row, 0);
        return Json.tree(IntStream.range(0, row.rowSize()).mapToDouble(row::get).toArray());
    }

    static Object read(ActionSpace<?> space, JsonNode numbers) {
        Tensor row = space.batch(1);
        for (int i = 0; i < row.rowSize(); i++) {
            if (row.type() == DataType.INT) {
                row.ints()[i] = numbers.path(i).asInt();
            } else {
                row.floats()[i] = numbers.path(i).floatValue();
            }
        }
        return space.read(row, 0);
    }
}
