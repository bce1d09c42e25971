package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Convolution;
import dev.bellman.api.tensor.Shape;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers a convolution's windows in each batch, so that equal windows, and only those, have the same number. Numbers go by first
 * appearance. Equal windows give equal pixels, so the next convolution's windows are numbered by comparing these numbers.
 */
final class Windows {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    /** With a larger share of distinct windows, it is faster to convolve them all. */
    private static final double MOST_DISTINCT = 0.6;

    /** The sample takes the same places from every image: at least so many, and enough for {@link #SAMPLE_WINDOWS}. */
    private static final int SAMPLE_PLACES = 8;

    private static final int SAMPLE_WINDOWS = 64;

    /** With a larger share of distinct windows in the sample, the batch is not worth numbering. */
    private static final double MOST_DISTINCT_IN_SAMPLE = 0.875;

    /** In place of a hash: the window equals that in the same place of the image before. */
    private static final int UNCHANGED = 0;

    /** One of these two holds the bytes that are compared. */
    private final @Nullable Frames frames;

    private final @Nullable Windows before;

    private final Shape grid;
    private final int perImage;

    /** Where each window begins in the source. */
    private final int[] origins;

    /** Where the words of eight bytes that cover a window begin, from its origin. They may overlap. */
    private final int[] words;

    /** Where each word lies among the window's own bytes. */
    private final int[] places;

    private final int[] hashes;

    /** An int for each window. */
    private final byte[] numbers;

    /** For each number, its first window. */
    private final int[] firsts;

    /** Open addressing, from a hash to one more than a number. The sample keeps its hashes here. */
    private final int[] table;

    private boolean repeat;
    private int count;

    private Windows(
            @Nullable Frames frames, @Nullable Windows before, Layout bytes, Convolution geometry, int[] words) {
        this.frames = frames;
        this.before = before;
        this.words = words;
        int[] offsets = IntStream.of(bytes.window(geometry).offsets(0)).sorted().toArray();
        places = IntStream.of(words)
                .map(word -> Arrays.binarySearch(offsets, word))
                .toArray();
        grid = geometry.output().without(3);
        perImage = grid.size() / grid.dim(0);
        origins = bytes.windowOrigins(geometry).offsets(0);
        hashes = new int[grid.size()];
        numbers = new byte[Math.multiplyExact(Integer.BYTES, grid.size())];

        firsts = new int[(int) Math.ceil(MOST_DISTINCT * grid.size())];

        table = new int[4 * Integer.highestOneBit(firsts.length)];
    }

    /** The windows of frames, if they need no padding and their bytes lie in runs of eight or more. */
    static Optional<Windows> of(Frames frames, Convolution geometry) {
        return of(frames, null, frames.layout(), geometry);
    }

    /** Likewise for a convolution of the images that have a pixel for each of these windows. */
    Optional<Windows> next(Convolution geometry) {
        return of(null, this, Layout.of(Shape.of(grid.dim(0), grid.dim(1), grid.dim(2), Integer.BYTES)), geometry);
    }

    private static Optional<Windows> of(
            @Nullable Frames frames, @Nullable Windows before, Layout bytes, Convolution geometry) {
        boolean samePixels = bytes.rank() >= 3
                && IntStream.range(0, 3)
                        .allMatch(axis -> bytes.dim(axis) == geometry.images().dim(axis));
        if (!samePixels || geometry.padHeight() > 0 || geometry.padWidth() > 0) {
            return Optional.empty();
        }
        BitSet window = new BitSet();
        IntStream.of(bytes.window(geometry).offsets(0)).forEach(window::set);
        IntStream.Builder words = IntStream.builder();
        for (int from = 0; from >= 0; from = window.nextSetBit(window.nextClearBit(from))) {
            int last = window.nextClearBit(from) - Long.BYTES;
            if (last < from) {
                return Optional.empty();
            }
            IntStream.iterate(from, at -> at < last, at -> at + Long.BYTES).forEach(words);
            words.add(last);
        }
        return Optional.of(
                new Windows(frames, before, bytes, geometry, words.build().toArray()));
    }

    /** Adds the steps that number a batch. Threads compare and hash; only the windows that changed are looked up in order. */
    void addNumbering(Program program) {
        program.add(1, (_, _) -> repeat = (before == null || before.repeat) && sampleRepeats(source()));
        program.addIf(this::repeat, () -> {
            program.addItems(size(), 2.0 * words.length, this::hashChanged);
            program.add(1, (_, _) -> repeat = number(source()));
        });
    }

    /** Whether this batch is numbered, since few enough of its windows are distinct. Nothing but its bytes decides that. */
    boolean repeat() {
        return repeat;
    }

    /** All windows, equal or not. */
    int size() {
        return origins.length;
    }

    /** The distinct windows. */
    int count() {
        return count;
    }

    /** The first window that has a number. */
    int first(int number) {
        return firsts[number];
    }

    /** The largest {@link #count} there can be. */
    int capacity() {
        return firsts.length;
    }

    int numberOf(int window) {
        return (int) INTS.get(numbers, window * Integer.BYTES);
    }

    /** How many distinct windows the images before this one have. */
    int countBefore(int image) {
        int found = Arrays.binarySearch(firsts, 0, count, image * perImage);
        return found < 0 ? -found - 1 : found;
    }

    /** The frames, if these windows are a first layer's. */
    @Nullable
    Frames frames() {
        return frames;
    }

    /** Copies a window's bytes, in the order in which they lie. */
    void copy(int window, byte[] target) {
        byte[] bytes = source();
        int origin = origins[window];
        for (int i = 0; i < words.length; i++) {
            LONGS.set(target, places[i], (long) LONGS.get(bytes, origin + words[i]));
        }
    }

    private byte[] source() {
        return frames == null
                ? Objects.requireNonNull(before).numbers
                : frames.slot().get().bytes();
    }

    /** Like the count, this does not depend on the order of the images, in which the threads of an evaluation have a say. */
    private boolean sampleRepeats(byte[] bytes) {
        int each = Math.min(perImage, Math.max(SAMPLE_PLACES, SAMPLE_WINDOWS / grid.dim(0)));
        int sampled = each * grid.dim(0);
        Arrays.fill(table, 0);
        int distinct = 0;
        for (int i = 0; i < sampled; i++) {
            int hash = hash(bytes, origins[(int) ((long) i * perImage / each)]);
            int slot = hash & (table.length - 1);
            while (table[slot] != 0 && table[slot] != hash) {
                slot = (slot + 1) & (table.length - 1);
            }
            distinct += table[slot] == 0 ? 1 : 0;
            table[slot] = hash;
        }
        return distinct <= MOST_DISTINCT_IN_SAMPLE * sampled;
    }

    private void hashChanged(int from, int to) {
        byte[] bytes = source();
        for (int window = from; window < to; window++) {
            hashes[window] = isUnchanged(bytes, window) ? UNCHANGED : hash(bytes, origins[window]);
        }
    }

    /** Negative, so never {@link #UNCHANGED}. */
    private int hash(byte[] bytes, int origin) {
        long hash = 0;
        for (int word : words) {
            hash = Long.rotateLeft(hash, 23) + (long) LONGS.get(bytes, origin + word) * GOLDEN_RATIO;
        }
        return (int) (((hash ^ (hash >>> Integer.SIZE)) * GOLDEN_RATIO) >>> Integer.SIZE) | Integer.MIN_VALUE;
    }

    /** Returns false as soon as too many windows are distinct. */
    private boolean number(byte[] bytes) {
        Arrays.fill(table, 0);
        count = 0;
        for (int window = 0; window < size(); window++) {
            int number = hashes[window] == UNCHANGED ? numberOf(window - perImage) : lookUp(bytes, window);
            if (number == capacity()) {
                return false;
            }
            if (number == count) {
                firsts[count++] = window;
            }
            INTS.set(numbers, window * Integer.BYTES, number);
        }
        return true;
    }

    /** The number of an earlier window that equals this one, or else the next number, which is then entered. */
    private int lookUp(byte[] bytes, int window) {
        int slot = hashes[window] & (table.length - 1);
        for (; table[slot] != 0; slot = (slot + 1) & (table.length - 1)) {
            int other = firsts[table[slot] - 1];
            if (hashes[other] == hashes[window] && equal(bytes, window, other)) {
                return table[slot] - 1;
            }
        }
        table[slot] = count + 1;
        return count;
    }

    private boolean isUnchanged(byte[] bytes, int window) {
        return window >= perImage && equal(bytes, window, window - perImage);
    }

    private boolean equal(byte[] bytes, int window, int other) {
        int one = origins[window];
        int two = origins[other];
        for (int word : words) {
            if ((long) LONGS.get(bytes, one + word) != (long) LONGS.get(bytes, two + word)) {
                return false;
            }
        }
        return true;
    }
}
