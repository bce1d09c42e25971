package dev.bellman.backend.cpu;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code result = start + left * right}, in blocks that fit the caches. A block's sums go on from where the block before
 * left them in {@code result}, so blocking changes no bit.
 */
final class Product implements Step.Work {
    static final int MAX_BLOCK_ROWS = 256;
    static final int MAX_BLOCK_DEPTH = 256;

    /** A block of the right operand spans at most this many floats, a quarter of a second-level cache. */
    private static final int BLOCK_FLOATS = 65_536;

    private static final int MIN_BLOCK_DEPTH = 32;

    /** With this many rows to use it, a panel of the right operand is worth packing. */
    private static final int PACKING_ROWS = 96;

    /** A smaller product wastes lanes of the wide kernel rather than wait for the JIT to compile a second one. */
    private static final int MIN_NARROW_WORK = 32_768;

    private static final int TILE_CYCLES = 48;

    /** Columns that one call of a kernel covers. */
    private record Panel(int column, int width, boolean wide) {}

    private final Kernels kernels;
    private final Matrix left;
    private final Matrix right;
    private final Matrix start;
    private final Matrix result;
    private final Span epilogue;
    private final Panel[] panels;
    private final int rowGrain;
    private final int rowParts;
    private final int columnParts;
    private final int blockRows;
    private final int blockDepth;
    private final boolean packs;

    /** Says which elements of a result may share memory, as a convolution's windows do. */
    record Overlap(int rows, int columns) {}

    private Product(
            Program program,
            Matrix left,
            Matrix right,
            Matrix start,
            Matrix result,
            Span epilogue,
            @Nullable Overlap overlap) {
        this.kernels = program.kernels();
        this.left = left;
        this.right = right;
        this.start = start;
        this.result = result;
        this.epilogue = epilogue;
        int rows = left.rows.length;
        int depth = left.columns;
        int run = Math.min(right.runLength, result.runLength);
        this.panels = panels(kernels, rows, depth, right.columns, run, overlap == null ? run : overlap.columns());
        this.rowGrain =
                overlap != null ? overlap.rows() : kernels.hasWide() ? 2 * Kernels.WIDE_ROWS : kernels.narrowRows();
        int parts = program.parts(cycles(kernels, rows, depth, panels), Integer.MAX_VALUE);
        // Each thread reads the whole of the operand that is not split.
        boolean byColumns = overlap == null
                && panels.length > 1
                && (rows < parts * rowGrain
                        || ((long) depth * right.columns > 2 * BLOCK_FLOATS && right.columns > rows));
        this.columnParts = byColumns ? Math.min(Math.min(parts, program.threads()), panels.length) : 1;
        this.rowParts = Math.min(
                Math.min(parts, byColumns ? program.threads() : parts) / columnParts, Math.ceilDiv(rows, rowGrain));
        boolean plain = left.runLength == depth && right.runLength == right.columns;
        this.packs = plain && right.columns > Buffers.OVERHANG && rows / rowParts >= PACKING_ROWS;
        if (overlap != null) {
            // Sums that share memory must meet in one order: whole groups of rows, one panel after another.
            this.blockRows = Math.max(1, MAX_BLOCK_ROWS / rowGrain) * rowGrain;
            this.blockDepth = depth;
        } else {
            this.blockRows = MAX_BLOCK_ROWS / rowGrain * rowGrain;
            int most = packs ? MAX_BLOCK_DEPTH : Math.max(MIN_BLOCK_DEPTH, BLOCK_FLOATS / right.columns);
            this.blockDepth = left.runLength == depth
                    ? Math.ceilDiv(depth, Math.ceilDiv(depth, Math.min(most, MAX_BLOCK_DEPTH)))
                    : Math.max(1, most / left.runLength) * left.runLength;
        }
    }

    /** Adds the step; {@code epilogue} then runs on each finished range of {@code result}, a plain matrix. */
    static void add(Program program, Matrix left, Matrix right, Matrix start, Matrix result, Span epilogue) {
        new Product(program, left, right, start, result, epilogue, null).addTo(program);
    }

    /**
     * Adds a step that adds the product to {@code result}. Elements may share memory only within a group of
     * {@code overlap.rows()} rows, and never within {@code overlap.columns()} columns, counted from the start of a run.
     */
    static void accumulate(Program program, Matrix left, Matrix right, Matrix result, Overlap overlap) {
        new Product(program, left, right, result, result, Span.NONE, overlap).addTo(program);
    }

    /** About how long a product of plain matrices takes. */
    static double cycles(Kernels kernels, int rows, int depth, int columns) {
        return cycles(kernels, rows, depth, panels(kernels, rows, depth, columns, columns, columns));
    }

    private static double cycles(Kernels kernels, int rows, int depth, Panel[] panels) {
        double tiles = 0;
        for (Panel panel : panels) {
            tiles += Math.ceilDiv(rows, panel.wide() ? Kernels.WIDE_ROWS : kernels.narrowRows());
        }
        return tiles * (8.0 * depth + TILE_CYCLES);
    }

    private static Panel[] panels(Kernels kernels, int rows, int depth, int columns, int run, int group) {
        int narrow = Kernels.NARROW_VECTORS * kernels.lanes();
        List<Panel> panels = new ArrayList<>();
        for (int column = 0; column < columns; ) {
            int left = Math.min(run - column % run, group - column % run % group);
            boolean wide = kernels.hasWide() && (left > narrow || (long) rows * depth < MIN_NARROW_WORK);
            int width = Math.min(left, wide ? Kernels.WIDE_VECTORS * kernels.lanes() : narrow);
            panels.add(new Panel(column, width, wide));
            column += width;
        }
        return panels.toArray(Panel[]::new);
    }

    private void addTo(Program program) {
        program.add(rowParts * columnParts, this);
    }

    @Override
    public void run(int part, Scratch scratch) {
        int rowPart = part / columnParts;
        int columnPart = part % columnParts;
        int end = Program.boundary(rowPart + 1, rowParts, left.rows.length, rowGrain);
        int firstPanel = panels.length * columnPart / columnParts;
        int endPanel = panels.length * (columnPart + 1) / columnParts;
        for (int row = Program.boundary(rowPart, rowParts, left.rows.length, rowGrain); row < end; row += blockRows) {
            int rows = Math.min(blockRows, end - row);
            for (int k = 0; k < left.columns; k += blockDepth) {
                for (int panel = firstPanel; panel < endPanel; panel++) {
                    multiply(row, rows, k, panels[panel], scratch);
                }
            }
            finish(row, rows, panels[firstPanel], panels[endPanel - 1]);
        }
    }

    private void multiply(int firstRow, int rows, int k, Panel panel, Scratch scratch) {
        Tile tile = scratch.tile;
        int depth = Math.min(blockDepth, left.columns - k);
        tile.runLength = Math.min(depth, left.runLength);
        tile.runs = depth / tile.runLength;
        tile.runStride = left.runStride;
        tile.right.set(right, k, panel.column());
        if (packs && depth <= MAX_BLOCK_DEPTH) {
            pack(tile.right, depth, panel.width(), scratch.panel);
        }
        boolean overhangs =
                panel.width() < (panel.wide() ? Kernels.WIDE_VECTORS : Kernels.NARROW_VECTORS) * kernels.lanes();
        for (int row = firstRow; row < firstRow + rows; row += MAX_BLOCK_ROWS) {
            tile.rows = Math.min(MAX_BLOCK_ROWS, firstRow + rows - row);
            tile.left.set(left, row, k);
            tile.start.set(k == 0 ? start : result, row, panel.column());
            if (overhangs) {
                tile.result.set(scratch.edge, 0, 0);
                tiles(tile, panel.wide());
                unpack(scratch.edge, tile.rows, row, panel);
            } else {
                tile.result.set(result, row, panel.column());
                tiles(tile, panel.wide());
            }
        }
    }

    private void tiles(Tile tile, boolean wide) {
        if (wide) {
            for (int row = 0; row < tile.rows; row += Kernels.WIDE_ROWS) {
                kernels.wide(tile, row);
            }
        } else {
            for (int row = 0; row < tile.rows; row += kernels.narrowRows()) {
                kernels.narrow(tile, row);
            }
        }
    }

    private static void pack(Tile.Corner corner, int rows, int width, Matrix packed) {
        for (int i = 0; i < rows; i++) {
            System.arraycopy(corner.data, corner.at(i), packed.data, packed.rows[i], width);
        }
        corner.set(packed, 0, 0);
    }

    private void unpack(Matrix edge, int rows, int row, Panel panel) {
        int shift = result.offset(panel.column());
        for (int i = 0; i < rows; i++) {
            System.arraycopy(edge.data, edge.rows[i], result.data, result.rows[row + i] + shift, panel.width());
        }
    }

    private void finish(int row, int rows, Panel first, Panel last) {
        int end = last.column() + last.width();
        int together = columnParts == 1 ? rows : 1;
        for (int i = row; i < row + rows; i += together) {
            epilogue.run(result.rows[i] + first.column(), result.rows[i + together - 1] + end);
        }
    }
}
