package dev.bellman.core.record;

import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.config.Spaces;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The buffers of one row of a log, as its file has it. Masks are over whole actions, and have one byte where there are none. */
final class LogRow {
    // The places in marks. Flags hold the bits below.
    static final int FLAGS = 0;
    static final int EPISODE_HIGH = 1;
    static final int EPISODE_LOW = 2;
    static final int NEXT_ROW = 3;

    static final int TERMINATED = 1;
    static final int TRUNCATED = 2;
    static final int LIFE_LOST = 4;
    /** An earlier row belongs to the same episode. */
    static final int CONTINUES = 8;

    final Tensor marks = Tensor.zeros(DataType.INT, Shape.of(1, 4));
    final Tensor reward = Tensor.ofFloats(Shape.of(1), 0);
    final Tensor elapsed = Tensor.ofFloats(Shape.of(1), 1);
    final Tensor observation;
    final Tensor action;
    final Tensor mask;
    /** Null if the log has no such columns. */
    final @Nullable Tensor nextObservation;

    final @Nullable Tensor nextMask;

    private final List<Tensor> columns;

    LogRow(Spaces spaces, boolean hasNextObservation, boolean hasNextMask) {
        observation = spaces.observations().batch(1);
        action = spaces.actions().batch(1);
        mask = Tensor.zeros(DataType.BYTE, Shape.of(1, Math.max(1, spaces.maskWidth())));
        Arrays.fill(mask.bytes(), (byte) 1);
        nextObservation = hasNextObservation ? observation.copy() : null;
        nextMask = hasNextMask ? mask.copy() : null;
        columns = Stream.of(marks, reward, elapsed, observation, action, mask, nextObservation, nextMask)
                .filter(Objects::nonNull)
                .toList();
    }

    List<Tensor> columns() {
        return columns;
    }

    void set(LogRow other) {
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).set(other.columns.get(i));
        }
    }

    boolean is(int flag) {
        return (marks.ints()[FLAGS] & flag) != 0;
    }
}
