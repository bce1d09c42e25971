package dev.bellman.core.session;

import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which stream plays in which of the learner's rows. A stream holds one from the start of an episode to its end. */
final class Rows {
    private final @Nullable StreamState[] holders;
    private final int[] free;
    private int freeCount;

    Rows(int count) {
        holders = new StreamState[count];
        free = IntStream.range(0, count).map(i -> count - 1 - i).toArray();
        freeCount = count;
    }

    /** Whether the row's stream waits for an action. */
    boolean isAsking(int row) {
        StreamState holder = holders[row];
        return holder != null && holder.deciding != null;
    }

    boolean isFull() {
        return freeCount == 0;
    }

    /** The holder that has been silent for longest. All rows must be held. */
    StreamState quietest() {
        StreamState quietest = Objects.requireNonNull(holders[0]);
        for (StreamState holder : holders) {
            quietest = holder != null && holder.heard < quietest.heard ? holder : quietest;
        }
        return quietest;
    }

    void take(StreamState stream) {
        stream.row = free[--freeCount];
        holders[stream.row] = stream;
    }

    void giveBack(StreamState stream) {
        holders[stream.row] = null;
        free[freeCount++] = stream.row;
        stream.row = StreamState.NO_ROW;
    }
}
