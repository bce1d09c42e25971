package dev.bellman.report;

import dev.bellman.store.AtomicFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A sweep's results as two Arrow files: a row for each setting, and a row for each trial. */
final class SweepTables {
    private static final String TASK = "task";

    private record Column<T>(String name, MinorType type, Function<T, Optional<?>> value) {}

    private SweepTables() {}

    static void write(SweepResults results, Path folder) {
        List<String> keys = new ArrayList<>(results.keys());
        if (results.tasks().size() > 1) {
            keys.addFirst(TASK);
        }
        write(
                folder.resolve("results.arrow"),
                results.rows(),
                keys,
                row -> labels(row.trials().getFirst()),
                List.of(
                        new Column<>(
                                "trials",
                                MinorType.BIGINT,
                                row -> Optional.of(row.trials().size())),
                        new Column<>("finished", MinorType.BIGINT, row -> Optional.of(row.finished())),
                        new Column<>(
                                "iqm", MinorType.FLOAT8, row -> row.estimate().map(Estimate::iqm)),
                        new Column<>(
                                "ci_low",
                                MinorType.FLOAT8,
                                row -> row.interval().map(Estimate::low)),
                        new Column<>(
                                "ci_high",
                                MinorType.FLOAT8,
                                row -> row.interval().map(Estimate::high))));
        List<Trial> trials =
                results.rows().stream().flatMap(row -> row.trials().stream()).toList();
        List<Column<Trial>> figures = new ArrayList<>(List.of(
                new Column<>("seed", MinorType.BIGINT, trial -> Optional.of(trial.seed())),
                new Column<>("run", MinorType.VARCHAR, trial -> Optional.of(trial.runFolder())),
                new Column<>(
                        "mean_return",
                        MinorType.FLOAT8,
                        trial -> trial.meanReturn().stream().boxed().findAny()),
                new Column<>("failure", MinorType.VARCHAR, Trial::failure)));
        results.metrics()
                .forEach(name -> figures.add(new Column<>(
                        "metrics/" + name,
                        MinorType.FLOAT8,
                        trial -> Optional.ofNullable(trial.details().metrics().get(name)))));
        write(folder.resolve("trials.arrow"), trials, keys, SweepTables::labels, figures);
    }

    private static Map<String, String> labels(Trial trial) {
        Map<String, String> labels = new HashMap<>(trial.setting());
        labels.put(TASK, trial.task());
        return labels;
    }

    private static <T> void write(
            Path file,
            List<T> rows,
            List<String> keys,
            Function<T, Map<String, String>> setting,
            List<Column<T>> figures) {
        List<Column<T>> columns = new ArrayList<>();
        keys.forEach(key -> columns.add(new Column<>(
                key,
                MinorType.VARCHAR,
                row -> Optional.ofNullable(setting.apply(row).get(key)))));
        columns.addAll(figures);
        Schema schema = new Schema(columns.stream()
                .map(column -> Field.nullable(column.name(), column.type().getType()))
                .toList());
        try (BufferAllocator allocator = new RootAllocator();
                VectorSchemaRoot root = VectorSchemaRoot.create(schema, allocator)) {
            for (int column = 0; column < columns.size(); column++) {
                for (int row = 0; row < rows.size(); row++) {
                    set(
                            root.getVector(column),
                            row,
                            columns.get(column).value().apply(rows.get(row)).orElse(null));
                }
            }
            root.setRowCount(rows.size());
            AtomicFile.write(file, channel -> {
                // Closing the writer would close the channel, which is not ours.
                ArrowFileWriter writer = new ArrowFileWriter(root, null, channel);
                writer.writeBatch();
                writer.end();
            });
        }
    }

    private static void set(FieldVector vector, int row, @Nullable Object value) {
        switch (value) {
            case null -> vector.setNull(row);
            case Double real -> ((Float8Vector) vector).setSafe(row, real);
            case Number whole -> ((BigIntVector) vector).setSafe(row, whole.longValue());
            default -> ((VarCharVector) vector).setSafe(row, value.toString().getBytes(StandardCharsets.UTF_8));
        }
    }
}
