package dev.bellman.core.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.Comparators;
import com.google.common.primitives.UnsignedLong;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.tensor.Shape;
import dev.bellman.store.ArrowMemory;
import dev.bellman.store.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FloatingPointVector;
import org.apache.arrow.vector.UInt1Vector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.BaseListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.jspecify.annotations.Nullable;

/** An Arrow IPC file or stream, whichever numeric types and kinds of list its writer chose. */
public final class ArrowTable implements Table {
    /** The key in a column's metadata of the shape of its flat arrays. */
    public static final String SHAPE_KEY = "shape";

    private final Path path;
    private final BufferAllocator allocator;
    private final ArrowReader reader;
    private final VectorSchemaRoot root;
    private final Map<Long, Dictionary> dictionaries;
    private final List<FieldVector> columns;
    private int row = -1;
    private long number = -1;

    ArrowTable(Path path, boolean hasFooter) throws IOException {
        this.path = path;
        allocator = ArrowMemory.newAllocator(mostBytes(Files.size(path)));
        FileChannel channel = FileChannel.open(path);
        reader = hasFooter
                ? new ArrowFileReader(channel, allocator, CommonsCompressionFactory.INSTANCE)
                : new ArrowStreamReader(channel, allocator, CommonsCompressionFactory.INSTANCE);
        try {
            root = load(reader::getVectorSchemaRoot);
            dictionaries = load(reader::getDictionaryVectors);
        } catch (InvalidInputException e) {
            close();
            throw e;
        }
        columns = root.getFieldVectors();
    }

    @Override
    public List<String> names() {
        return columns.stream().map(FieldVector::getName).toList();
    }

    @Override
    public boolean next() {
        number++;
        for (row++; row >= root.getRowCount(); row = 0) {
            if (!load(reader::loadNextBatch)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public @Nullable Object cell(int column) {
        try {
            return value(columns.get(column), row);
        } catch (IndexOutOfBoundsException | ArithmeticException | NegativeArraySizeException e) {
            throw damaged(e);
        }
    }

    @Override
    public void requireLayout(int column, Shape shape) {
        Map<String, String> metadata = columns.get(column).getField().getMetadata();
        JsonNode tensor = json(metadata.get(ArrowType.ExtensionType.EXTENSION_METADATA_KEY_METADATA));
        List<Integer> order =
                tensor.path("permutation").valueStream().map(JsonNode::asInt).toList();
        if (!Comparators.isInOrder(order, Comparator.naturalOrder())) {
            throw new IllegalArgumentException(
                    "holds tensors with permuted axes; store them in row-major order, as NumPy's ascontiguousarray does");
        }
        JsonNode stated = tensor.has("shape") ? tensor.get("shape") : json(metadata.get(SHAPE_KEY));
        int[] found = stated.valueStream()
                .mapToInt(JsonNode::asInt)
                .filter(dim -> dim > 1)
                .toArray();
        int[] needed = Arrays.stream(shape.dims()).filter(dim -> dim > 1).toArray();
        if (found.length > 1 && needed.length > 1 && !Arrays.equals(found, needed)) {
            throw new IllegalArgumentException(
                    "holds arrays of the shape " + stated + " where " + shape + " is needed");
        }
    }

    @Override
    public String place() {
        return "row " + number + " (counting from 0)";
    }

    @Override
    public void close() {
        try (allocator) {
            reader.close();
        } catch (IOException | IllegalStateException _) {
            // Arrow leaks the buffers of a batch that it fails to load, and that failure has been reported.
        }
    }

    /** A damaged length must not make Arrow claim the machine's memory. No codec packs tighter than this allows for. */
    private static long mostBytes(long fileBytes) {
        return (16 << 20)
                + Math.min(
                        fileBytes * 32_768,
                        Math.max(fileBytes * 2, Runtime.getRuntime().maxMemory()));
    }

    private <T> T load(Callable<T> step) {
        try {
            return step.call();
        } catch (OutOfMemoryException | OutOfMemoryError e) {
            throw new InvalidInputException(
                    path + " is damaged, or its record batch at row " + Math.max(0, number)
                            + " is too large for this machine",
                    e);
        } catch (Exception e) {
            throw damaged(e);
        }
    }

    private @Nullable Object value(FieldVector vector, int index) {
        if (vector.isNull(index)) {
            return null;
        }
        DictionaryEncoding encoding = vector.getField().getDictionary();
        if (encoding != null) {
            return value(
                    Objects.requireNonNull(dictionaries.get(encoding.getId())).getVector(),
                    Math.toIntExact(((BaseIntVector) vector).getValueAsLong(index)));
        }
        return switch (vector) {
            case FloatingPointVector floats -> floats.getValueAsDouble(index);
            // Unlike the narrower unsigned types, this one gives its values as signed.
            case UInt8Vector unsigned -> UnsignedLong.fromLongBits(unsigned.get(index));
            case BaseIntVector integers -> integers.getValueAsLong(index);
            case LargeListVector list ->
                items(
                        list.getDataVector(),
                        Math.toIntExact(list.getElementStartIndex(index)),
                        Math.toIntExact(list.getElementEndIndex(index)));
            case BaseListVector list ->
                items(
                        vector.getChildrenFromFields().getFirst(),
                        list.getElementStartIndex(index),
                        list.getElementEndIndex(index));
            case StructVector struct -> {
                Map<String, @Nullable Object> fields = new LinkedHashMap<>();
                struct.getChildrenFromFields().forEach(field -> fields.put(field.getName(), value(field, index)));
                yield fields;
            }
            default -> {
                Object other = vector.getObject(index);
                yield other instanceof Boolean || other instanceof byte[] || other instanceof BigDecimal
                        ? other
                        : other.toString();
            }
        };
    }

    private Object items(FieldVector items, int start, int end) {
        Objects.checkFromToIndex(start, end, items.getValueCount());
        boolean plain = items.getField().getDictionary() == null;
        for (int i = start; plain && i < end; i++) {
            plain = !items.isNull(i);
        }
        if (plain && items instanceof UInt1Vector) {
            byte[] bytes = new byte[end - start];
            items.getDataBuffer().getBytes(start, bytes);
            return bytes;
        }
        if (plain && items instanceof FloatingPointVector floats) {
            double[] numbers = new double[end - start];
            Arrays.setAll(numbers, i -> floats.getValueAsDouble(start + i));
            return numbers;
        }
        return IntStream.range(start, end)
                .<@Nullable Object>mapToObj(i -> value(items, i))
                .toList();
    }

    private static JsonNode json(@Nullable String text) {
        try {
            return text == null ? MissingNode.getInstance() : Json.parse(text);
        } catch (IOException _) {
            // Other writers may mean anything by the same key.
            return MissingNode.getInstance();
        }
    }

    private InvalidInputException damaged(Throwable cause) {
        return new InvalidInputException(
                path + " is damaged or cut short: Arrow cannot read it beyond row " + Math.max(0, number), cause);
    }
}
