package dev.bellman.backend.cpu;

import dev.bellman.api.tensor.Shape;
import java.util.Arrays;
import java.util.Objects;

/** Steps that take integers as indexes. Buffers are padded, so each index is checked here. */
final class Lookups {
    private static final int FIRST = Buffers.FIRST;

    private Lookups() {}

    static void oneHot(Program program, Slot indexes, int count, float[] y) {
        program.add(1, (_, _) -> {
            int[] hot = indexes.get().ints();
            Arrays.fill(y, FIRST, FIRST + hot.length * count, 0);
            for (int i = 0; i < hot.length; i++) {
                y[FIRST + i * count + Objects.checkIndex(hot[i], count)] = 1;
            }
        });
    }

    static void rows(Program program, float[] table, Shape shape, Slot indexes, int count, float[] y) {
        int rows = shape.dim(0);
        int columns = shape.dim(1);
        Span elements = (from, to) -> {
            int[] wanted = indexes.get().ints();
            for (int i = from; i < to; i++) {
                y[FIRST + i] = table[FIRST + Objects.checkIndex(wanted[i], rows)];
            }
        };
        Span wholeRows = (from, to) -> {
            int[] wanted = indexes.get().ints();
            for (int i = from; i < to; i++) {
                System.arraycopy(
                        table, FIRST + Objects.checkIndex(wanted[i], rows) * columns, y, FIRST + i * columns, columns);
            }
        };
        program.addItems(count, cycles(columns), columns == 1 ? elements : wholeRows);
    }

    /** Adds to what {@code y} holds. Each thread takes some of its rows, and adds to each in the order of the indexes. */
    static void scatter(Program program, float[] x, Shape shape, Slot indexes, int count, float[] y) {
        Kernels kernels = program.kernels();
        int columns = shape.dim(1);
        if (columns == 1) {
            program.add(1, (_, _) -> {
                int[] targets = indexes.get().ints();
                for (int i = 0; i < targets.length; i++) {
                    y[FIRST + Objects.checkIndex(targets[i], count)] += x[FIRST + i];
                }
            });
            return;
        }
        program.addItems(count, cycles(columns) * shape.dim(0) / count, (from, to) -> {
            int[] targets = indexes.get().ints();
            for (int i = 0; i < targets.length; i++) {
                int row = Objects.checkIndex(targets[i], count);
                if (row >= from && row < to) {
                    kernels.add(x, FIRST + i * columns, y, FIRST + row * columns, columns);
                }
            }
        });
    }

    private static double cycles(int columns) {
        return 1 + Elementwise.CYCLES * columns;
    }

    static void pick(Program program, float[] x, int columns, Slot indexes, float[] y) {
        program.add(1, (_, _) -> {
            int[] wanted = indexes.get().ints();
            for (int i = 0; i < wanted.length; i++) {
                y[FIRST + i] = x[FIRST + i * columns + Objects.checkIndex(wanted[i], columns)];
            }
        });
    }
}
