package dev.bellman.core.record;

import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Task;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.config.DataSettings;
import dev.bellman.core.config.Spaces;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads and checks the rows of one file of a log. */
final class RowReader {
    /** Which columns a log has, of those that it may lack. */
    record Contents(boolean rewards, boolean nextObservations, boolean masks, boolean nextMasks) {}

    private final LogFile file;
    private final Spaces spaces;
    private final Contents contents;
    private final LogRow row;
    private final List<ValueReader> readers = new ArrayList<>();
    private final Map<Integer, Tensor> flags = new LinkedHashMap<>();
    private final ValueReader action;
    private final @Nullable ValueReader nextMask;
    private final @Nullable ValueReader elapsed;
    private final @Nullable ActionParts parts;
    private final int episode;
    private final int number;

    /**
     * For {@code file}, which is number {@code number} of its log.
     *
     * @param rows gives the buffers to read into
     */
    RowReader(LogFile file, int number, DataSettings settings, Spaces spaces, Function<Contents, LogRow> rows) {
        this.file = file;
        this.number = number;
        this.spaces = spaces;
        parts = Task.of(spaces.observations(), spaces.actions()).parts().orElse(null);
        int[] observations = columns(RecordingColumns.OBSERVATION, settings.observation(), spaces.observations());
        int[] actions = columns(RecordingColumns.ACTION, settings.action(), spaces.actions());
        for (int column : actions) {
            if (Ints.contains(observations, column)) {
                throw file.refusal("the column " + file.name(column)
                        + " holds the action, so it cannot be part of the observation too");
            }
        }
        int[] rewards = file.optional(
                RecordingColumns.REWARD, settings.reward().stream().toList());
        int[] times = file.optional(
                RecordingColumns.ELAPSED, settings.elapsed().stream().toList());
        int[] next = file.nextObservation();
        boolean masked = spaces.maskWidth() > 0;
        int[] masks = masked ? file.optional(RecordingColumns.ACTION_MASK, settings.actionMask()) : new int[0];
        int[] nextMasks =
                masked && next.length > 0 ? file.optional(RecordingColumns.NEXT_ACTION_MASK, List.of()) : new int[0];
        episode = file.optional(RecordingColumns.EPISODE, settings.episode());
        contents = new Contents(rewards.length > 0, next.length > 0, masks.length > 0, nextMasks.length > 0);
        row = rows.apply(contents);

        add(observations, spaces.observations(), row.observation);
        action = new ValueReader(file, actions, spaces.actions(), row.action, settings.actionLabels(), true);
        readers.add(action);
        add(rewards, Box.unbounded(), row.reward);
        add(next, spaces.observations(), row.nextObservation);
        Bytes mask = Bytes.of(row.mask.rowSize());
        add(masks, mask, row.mask);
        nextMask = add(nextMasks, mask, row.nextMask);
        row.elapsed.floats()[0] = 1;
        elapsed = add(times, Box.unbounded(), row.elapsed);
        addFlag(LogRow.TERMINATED, file.optional(RecordingColumns.TERMINATED, settings.terminated()));
        addFlag(LogRow.TRUNCATED, file.optional(RecordingColumns.TRUNCATED, settings.truncated()));
        addFlag(LogRow.LIFE_LOST, file.optional(RecordingColumns.LIFE_LOST, Optional.empty()));
    }

    Contents contents() {
        return contents;
    }

    /** Reads the next row into the buffers, if there is one. */
    boolean next() {
        if (!file.table().next()) {
            return false;
        }
        readers.forEach(ValueReader::read);
        int[] marks = row.marks.ints();
        marks[LogRow.FLAGS] = 0;
        flags.forEach((flag, value) -> marks[LogRow.FLAGS] |= flag * value.bytes()[0]);
        long id = episode < 0 ? Rng.derive(0, number) : episodeHash();
        marks[LogRow.EPISODE_HIGH] = (int) (id >>> Integer.SIZE);
        marks[LogRow.EPISODE_LOW] = (int) id;
        requireLegal();
        if (elapsed != null && row.elapsed.floats()[0] < 0) {
            throw elapsed.refusal("holds a time below 0");
        }
        if (nextMask != null && !row.is(LogRow.TERMINATED) && !allowsAny(Objects.requireNonNull(row.nextMask))) {
            throw nextMask.refusal("allows no action, though the episode has not terminated");
        }
        return true;
    }

    private int[] columns(String key, List<String> given, Space<?> space) {
        return file.required(
                key,
                given.isEmpty() && !file.has(key)
                        ? ValueReader.ownNames(space)
                                .filter(names -> names.stream().allMatch(file::has))
                                .findFirst()
                                .orElse(given)
                        : given);
    }

    private @Nullable ValueReader add(int[] columns, Space<?> space, @Nullable Tensor target) {
        if (columns.length == 0 || target == null) {
            return null;
        }
        readers.add(new ValueReader(file, columns, space, target, List.of(), false));
        return readers.getLast();
    }

    private void addFlag(int flag, int column) {
        if (column >= 0) {
            flags.put(flag, Tensor.zeros(DataType.BYTE, Shape.of(1)));
            add(new int[] {column}, new Discrete(2), flags.get(flag));
        }
    }

    private long episodeHash() {
        String id = file.table().text(episode);
        if (id.isEmpty()) {
            throw file.refusal(episode, "has a missing value");
        }
        return Hashing.farmHashFingerprint64().hashUnencodedChars(id).asLong();
    }

    private void requireLegal() {
        for (ActionParts.Part part : parts == null ? List.<ActionParts.Part>of() : parts.parts()) {
            float value = row.action.floats()[part.column()];
            if (part.list() != null
                    && value >= row.observation.floats()[part.list().countOffset()]) {
                throw action.refusal(
                        "picks element " + (long) value + " of " + part.list().path() + ", which has no such element");
            }
        }
        if (spaces.maskWidth() > 0
                && row.mask.bytes()[parts == null ? row.action.ints()[0] : parts.index(row.action, 0)] == 0) {
            throw action.refusal("holds an action that the row's mask does not allow");
        }
    }

    private static boolean allowsAny(Tensor mask) {
        for (byte legal : mask.bytes()) {
            if (legal != 0) {
                return true;
            }
        }
        return false;
    }
}
