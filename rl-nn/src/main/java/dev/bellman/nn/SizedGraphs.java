package dev.bellman.nn;

import dev.bellman.api.graph.Node;
import dev.bellman.api.space.RecordLayout;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Feeds batches of observations to a static graph. Where they hold lists, the graph is compiled for a few sizes as they are
 * needed, so that its time goes by the elements present rather than by their bound. The batch alone decides the size.
 *
 * @param <T> what is compiled for one size
 */
public final class SizedGraphs<T> {
    private static final int LEAST_ELEMENTS = 16;
    private static final int LEAST_SLOTS = 8;

    /** Past this, padding costs more than compiling, and sizes grow by a quarter rather than double. */
    private static final int FINE_ELEMENTS = 512;

    private record Sized<T>(T compiled, List<PackedRecords> buffers) {}

    private final Space<?> space;
    private final int[] allRows;
    private final List<String> names;
    private final BiFunction<List<Node>, Inputs, T> compile;
    private final List<RecordLayout.ListLayout> lists;
    private final Map<List<PackedRecords.Room>, Sized<T>> sizes = new HashMap<>();
    private final Inputs plainInputs = new Inputs();
    private final List<Node> plainNodes;
    private final @Nullable Tensor[] bound;
    private final T first;
    private @Nullable Tensor gathered;

    /** For a graph that reads one batch. {@code compile} compiles through the inputs that it is given, and may add its own. */
    public static <T> SizedGraphs<T> of(Space<?> space, int rows, BiFunction<Node, Inputs, T> compile) {
        return new SizedGraphs<>(
                space, rows, List.of("observations"), (nodes, inputs) -> compile.apply(nodes.getFirst(), inputs));
    }

    /** For a graph that reads a batch for each name. One size is compiled at once, so its variables exist from the start. */
    public SizedGraphs(Space<?> space, int rows, List<String> names, BiFunction<List<Node>, Inputs, T> compile) {
        this.space = space;
        this.names = names;
        this.compile = compile;
        allRows = IntStream.range(0, rows).toArray();
        lists = space instanceof RecordSpace<?> record ? record.layout().lists() : List.of();
        plainNodes = names.stream().map(name -> space.input(name, rows)).toList();
        bound = new Tensor[names.size()];
        first = lists.isEmpty()
                ? compile.apply(plainNodes, plainInputs)
                : sized(rooms(allRows)).compiled();
    }

    /** What was compiled at once. */
    public T first() {
        return first;
    }

    /** What is compiled for this batch, ready to run on it. Without lists it is not copied, so keep it unchanged until then. */
    public T load(Tensor observations) {
        if (!lists.isEmpty()) {
            return pack(allRows, observations);
        }
        bind(0, observations);
        return first;
    }

    /** Likewise with a batch for each name. */
    public T load(Tensor... batches) {
        if (!lists.isEmpty()) {
            return pack(allRows, batches);
        }
        for (int i = 0; i < batches.length; i++) {
            bind(i, batches[i]);
        }
        return first;
    }

    /** Likewise for a copy of these rows of {@code source}. */
    public T load(Tensor source, int[] sourceRows) {
        if (!lists.isEmpty()) {
            return pack(sourceRows, source);
        }
        gathered = gathered == null ? space.batch(allRows.length) : gathered;
        gathered.gatherRows(source, sourceRows);
        return load(gathered);
    }

    @SuppressWarnings("ReferenceEquality") // A buffer is known by its identity.
    private void bind(int index, Tensor batch) {
        if (bound[index] != batch) {
            bound[index] = batch;
            plainInputs.bind(plainNodes.get(index), batch);
        }
    }

    private T pack(int[] rows, Tensor... batches) {
        Sized<T> sized = sized(rooms(rows, batches));
        for (int i = 0; i < batches.length; i++) {
            sized.buffers().get(i).fill(batches[i], rows);
        }
        return sized.compiled();
    }

    private Sized<T> sized(List<PackedRecords.Room> rooms) {
        return sizes.computeIfAbsent(rooms, _ -> {
            Inputs inputs = new Inputs();
            List<PackedRecords> buffers = names.stream()
                    .map(name ->
                            new PackedRecords(((RecordSpace<?>) space).layout(), allRows.length, rooms, name, inputs))
                    .toList();
            return new Sized<>(
                    compile.apply(buffers.stream().map(PackedRecords::rows).toList(), inputs), buffers);
        });
    }

    private List<PackedRecords.Room> rooms(int[] rows, Tensor... batches) {
        List<PackedRecords.Room> rooms = new ArrayList<>(lists.size());
        for (RecordLayout.ListLayout list : lists) {
            int most = 0;
            int longest = 0;
            for (Tensor batch : batches) {
                int total = 0;
                for (int row : rows) {
                    int length = (int) batch.floats()[row * batch.rowSize() + list.countOffset()];
                    total += length;
                    longest = Math.max(longest, length);
                }
                most = Math.max(most, total);
            }
            // The sizes of several lists multiply, so with more than two each has fewer.
            int elements = roundUp(Math.max(most, LEAST_ELEMENTS), most > FINE_ELEMENTS && lists.size() <= 2 ? 4 : 1);
            int slots = Math.min(
                    list.max(), roundUp(Math.max(longest, lists.size() <= 2 ? LEAST_SLOTS : 4 * LEAST_SLOTS), 1));
            rooms.add(new PackedRecords.Room((int) Math.min(elements, (long) rows.length * list.max()), slots));
        }
        return rooms;
    }

    /** The next of {@code steps} equally spaced sizes from one power of two to the next. */
    private static int roundUp(int size, int steps) {
        int step = Integer.highestOneBit(size) / steps;
        return Math.ceilDiv(size, step) * step;
    }
}
