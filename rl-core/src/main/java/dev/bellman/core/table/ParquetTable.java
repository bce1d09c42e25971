package dev.bellman.core.table;

import com.google.common.base.Throwables;
import com.google.common.primitives.UnsignedLong;
import dev.bellman.api.InvalidInputException;
import dev.hardwood.InputFile;
import dev.hardwood.metadata.LogicalType;
import dev.hardwood.reader.ParquetFileReader;
import dev.hardwood.reader.RowReader;
import dev.hardwood.row.PqList;
import dev.hardwood.row.PqStruct;
import dev.hardwood.schema.ColumnProjection;
import dev.hardwood.schema.SchemaNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Parquet file, of which only the wanted columns are decoded. */
final class ParquetTable implements Table {
    /** Held, since the level of a logger that nobody holds is lost. */
    private static final Logger LIBRARY_LOG = Logger.getLogger("dev.hardwood");

    static {
        // It would tell each user which decoder it has picked.
        if (LIBRARY_LOG.getLevel() == null) {
            LIBRARY_LOG.setLevel(Level.WARNING);
        }
    }

    private final Path path;
    private final ParquetFileReader file;
    private final List<SchemaNode> columns;
    private final Set<Integer> wanted = new TreeSet<>();
    private @Nullable RowReader rows;
    private long number = -1;

    ParquetTable(Path path) {
        this.path = path;
        try {
            file = ParquetFileReader.open(InputFile.of(path));
        } catch (IOException | RuntimeException e) {
            throw damaged(e);
        }
        columns = file.getFileSchema().getRootNode().children();
    }

    @Override
    public List<String> names() {
        return columns.stream().map(SchemaNode::name).toList();
    }

    @Override
    public void want(int column) {
        wanted.add(column);
    }

    @Override
    public boolean next() {
        number++;
        try {
            if (rows == null) {
                String[] names = wanted.stream()
                        .map(column -> columns.get(column).name())
                        .toArray(String[]::new);
                // A projection reads a dot as a step into a group.
                boolean dotted = Stream.of(names).anyMatch(name -> name.contains("."));
                rows = file.buildRowReader()
                        .projection(dotted ? ColumnProjection.all() : ColumnProjection.columns(names))
                        .build();
            }
            if (!rows.hasNext()) {
                return false;
            }
            rows.next();
            return true;
        } catch (RuntimeException e) {
            throw damaged(e);
        }
    }

    @Override
    public @Nullable Object cell(int column) {
        SchemaNode node = columns.get(column);
        try {
            return value(Objects.requireNonNull(rows).getValue(node.name()), node);
        } catch (RuntimeException e) {
            throw damaged(e);
        }
    }

    @Override
    public String place() {
        return "row " + number + " (counting from 0)";
    }

    @Override
    public void close() {
        try (file) {
            if (rows != null) {
                rows.close();
            }
        } catch (IOException e) {
            throw Tables.unreadable(path, e);
        }
    }

    private static @Nullable Object value(@Nullable Object value, SchemaNode node) {
        return switch (value) {
            case null -> null;
            case PqList list -> {
                SchemaNode element =
                        node instanceof SchemaNode.GroupNode group && group.isList() ? group.getListElement() : node;
                yield list.values().stream()
                        .<@Nullable Object>map(item -> value(item, element))
                        .toList();
            }
            case PqStruct struct -> {
                Map<String, @Nullable Object> fields = new LinkedHashMap<>();
                ((SchemaNode.GroupNode) node)
                        .children()
                        .forEach(field -> fields.put(field.name(), value(struct.getValue(field.name()), field)));
                yield fields;
            }
            case Number whole
            when node instanceof SchemaNode.PrimitiveNode leaf
                    && leaf.logicalType() instanceof LogicalType.IntType type
                    && !type.isSigned() ->
                UnsignedLong.fromLongBits(whole.longValue() & (-1L >>> (Long.SIZE - type.bitWidth())));
            case Number _, Boolean _, byte[] _ -> value;
            default -> value.toString();
        };
    }

    private InvalidInputException damaged(Throwable cause) {
        return new InvalidInputException(
                path + " is damaged or cut short, or uses a part of Parquet that cannot be read, at row "
                        + Math.max(0, number) + ": "
                        + Throwables.getRootCause(cause).getMessage(),
                cause);
    }
}
