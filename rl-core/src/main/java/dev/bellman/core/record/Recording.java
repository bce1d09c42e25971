package dev.bellman.core.record;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.config.DataSettings;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.table.Tables;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a log's transitions episode by episode, whoever wrote it and however its episodes are interleaved. */
final class Recording {
    /**
     * One transition, in the environment's own terms. The masks are empty if all actions are legal.
     *
     * @param known whether the log says what followed. If not, the step holds the row's own observation, and is truncated
     */
    @SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
    record Row(Object observation, byte[] mask, Object action, Step<Object> step, byte[] nextMask, boolean known) {}

    static final byte[] NO_MASK = {};

    private final Path path;
    private final DataSettings settings;
    private final Spaces spaces;
    private final RowReader.Contents contents;
    private final LogRow row;

    /** Opens the first file to see which columns it has. */
    Recording(Path path, DataSettings settings, Spaces spaces) {
        this.path = path;
        this.settings = settings;
        this.spaces = spaces;
        Path first = Tables.files(path).getFirst();
        try (LogFile file = open(first)) {
            contents = new RowReader(file, 0, settings, spaces, this::newRow).contents();
        }
        row = newRow(contents);
    }

    RowReader.Contents contents() {
        return contents;
    }

    /** Passes each row to {@code consumer}, and returns their number, which is above 0. */
    long read(Consumer<Row> consumer, BooleanSupplier interrupted) {
        // Frames would take too much room on disk, and recordings of them are in order.
        if (spaces.observations() instanceof Bytes
                && contents.nextObservations()
                && contents.masks() == contents.nextMasks()) {
            return scan(() -> consumer.accept(transition(row, null, false)), interrupted);
        }
        try (SpillFile rows = new SpillFile(row.columns())) {
            scan(rows::append, interrupted);
            rows.seal();
            link(rows);
            LogRow present = newRow(contents);
            for (long first = 0; first < rows.size(); first++) {
                if ((rows.getInt(first, LogRow.FLAGS) & LogRow.CONTINUES) != 0) {
                    continue;
                }
                rows.read(first);
                for (boolean more = true; more; ) {
                    RunInterruptedException.check(interrupted);
                    present.set(row);
                    more = row.marks.ints()[LogRow.NEXT_ROW] > 0;
                    if (more) {
                        rows.read(row.marks.ints()[LogRow.NEXT_ROW]);
                    }
                    consumer.accept(transition(present, more ? row : null, !more));
                }
            }
            return rows.size();
        }
    }

    private LogRow newRow(RowReader.Contents has) {
        return new LogRow(spaces, has.nextObservations(), has.nextMasks());
    }

    private LogFile open(Path file) {
        return new LogFile(
                file,
                settings,
                Stream.of(spaces.observations(), spaces.actions())
                        .flatMap(ValueReader::ownNames)
                        .flatMap(List::stream));
    }

    private long scan(Runnable each, BooleanSupplier interrupted) {
        long count = 0;
        List<Path> files = Tables.files(path);
        for (int number = 0; number < files.size(); number++) {
            try (LogFile file = open(files.get(number))) {
                RowReader reader = new RowReader(file, number, settings, spaces, _ -> row);
                if (!reader.contents().equals(contents)) {
                    throw file.refusal("it must have the same columns as " + files.getFirst());
                }
                for (; reader.next(); count++) {
                    RunInterruptedException.check(interrupted);
                    each.run();
                }
            }
        }
        if (count == 0) {
            throw new InvalidInputException(path + " holds no transitions");
        }
        return count;
    }

    /** Points each row at the next of its episode. A hash table, on disk too, holds each episode's latest row, counted from 1. */
    private static void link(SpillFile rows) {
        try (SpillFile latest = new SpillFile(List.of(Tensor.zeros(DataType.INT, Shape.of(1, 2))))) {
            LongStream.range(0, rows.size()).forEach(_ -> latest.append());
            latest.seal();
            for (int at = 0; at < rows.size(); at++) {
                long episode = episode(rows, at);
                long slot = Math.floorMod(episode, 2 * rows.size());
                int before = latest.getInt(slot / 2, (int) (slot % 2)) - 1;
                while (before >= 0 && episode(rows, before) != episode) {
                    slot = (slot + 1) % (2 * rows.size());
                    before = latest.getInt(slot / 2, (int) (slot % 2)) - 1;
                }
                latest.setInt(slot / 2, (int) (slot % 2), at + 1);
                if (before >= 0 && (rows.getInt(before, LogRow.FLAGS) & (LogRow.TERMINATED | LogRow.TRUNCATED)) == 0) {
                    rows.setInt(before, LogRow.NEXT_ROW, at);
                    rows.setInt(at, LogRow.FLAGS, rows.getInt(at, LogRow.FLAGS) | LogRow.CONTINUES);
                }
            }
        }
    }

    private static long episode(SpillFile rows, long at) {
        return ((long) rows.getInt(at, LogRow.EPISODE_HIGH) << Integer.SIZE)
                | Integer.toUnsignedLong(rows.getInt(at, LogRow.EPISODE_LOW));
    }

    /** {@code last} says that no row of its episode follows. */
    private Row transition(LogRow own, @Nullable LogRow next, boolean last) {
        LogRow after = next == null ? own : next;
        boolean terminated = own.is(LogRow.TERMINATED);
        boolean known = terminated || next != null || contents.nextObservations();
        Step<Object> step = new Step<>(
                spaces.observations().read(Objects.requireNonNullElse(own.nextObservation, after.observation), 0),
                own.reward.floats()[0],
                terminated,
                own.is(LogRow.TRUNCATED) || (last && !terminated),
                own.is(LogRow.LIFE_LOST),
                own.elapsed.floats()[0]);
        return new Row(
                spaces.observations().read(own.observation, 0),
                contents.masks() ? own.mask.bytes().clone() : NO_MASK,
                spaces.actions().read(own.action, 0),
                step,
                own.nextMask != null
                        ? own.nextMask.bytes().clone()
                        : contents.masks() ? after.mask.bytes().clone() : NO_MASK,
                known);
    }
}
