package dev.bellman.core.preprocess;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.State;
import dev.bellman.api.plugin.Setting;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.preprocess.PreprocessorProvider;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Shape;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;

/** Offers {@code history}. */
public final class HistoryProvider implements PreprocessorProvider<HistoryProvider.Options> {
    private static final String STACK = "stack";

    /** The keys of {@code history}. */
    public record Options(
            @Setting(value = "4", min = 2, max = 1024, doc = "How many observations to stack.")
            int length) {}

    @Override
    public String id() {
        return "history";
    }

    @Override
    public String description() {
        return "Stack the latest observations, so that motion shows";
    }

    @Override
    public Class<Options> settings() {
        return Options.class;
    }

    @Override
    public Preprocessor<?, ?> create(Options settings, Space<?> input) {
        int length = settings.length();
        return switch (input) {
            case Bytes bytes ->
                new History<>(
                        new Bytes(bytes.shape().prepend(length)),
                        byte[]::new,
                        (state, stack) -> state.sync(STACK, stack));
            case Box box ->
                new History<>(stacked(box, length), float[]::new, (state, stack) -> state.sync(STACK, stack));
            case RecordSpace<?> _ ->
                throw new InvalidInputException("history cannot stack the record " + input
                        + ": keep earlier values in it, or set algorithm.network.recurrent");
            case Discrete _ ->
                throw new InvalidInputException("history cannot stack " + input + ": put one-hot before it");
        };
    }

    private static Box stacked(Box box, int length) {
        Shape shape = box.shape().prepend(length);
        float[] low = new float[shape.size()];
        float[] high = new float[shape.size()];
        for (int i = 0; i < low.length; i++) {
            low[i] = box.low(i % box.shape().size());
            high[i] = box.high(i % box.shape().size());
        }
        return new Box(shape, low, high);
    }

    /** {@code T} is an array type. */
    private record History<T>(Space<T> outputSpace, IntFunction<T> arrays, BiConsumer<State, T> syncStack)
            implements Preprocessor<T, T> {
        @Override
        public int history() {
            return outputSpace.shape().dim(0);
        }

        @Override
        public Filter<T, T> newFilter() {
            int size = outputSpace.shape().size();
            int frame = size / history();
            T stack = arrays.apply(size);
            return new Filter<>() {
                private boolean started;

                @Override
                public T apply(T observation) {
                    System.arraycopy(stack, frame, stack, 0, size - frame);
                    for (int offset = started ? size - frame : 0; offset < size; offset += frame) {
                        System.arraycopy(observation, 0, stack, offset, frame);
                    }
                    started = true;
                    return stack;
                }

                @Override
                public void reset() {
                    started = false;
                }

                @Override
                public void sync(State state) {
                    started = state.sync("started", started);
                    syncStack.accept(state, stack);
                }
            };
        }
    }
}
