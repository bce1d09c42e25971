package dev.bellman.backend.cpu;

import java.util.ArrayList;
import java.util.List;

/**
 * {@code result = start + left * right}, in blocks that fit the caches. A block's sums go on from where the block before
 * left them in {@code result}, so blocking changes no bit.
 */
final class Gemm implements ParallelStep.Work {
    /** A product with one panel uses each packed row once, so it gains from small blocks, which stay in cache. */
    private static final int FEW_ROWS = 96;

    /** A block of the right operand spans at most this many floats, a quarter of a second-level cache. */
    private static final int BLOCK_FLOATS = 65_536;

    private static final int MIN_BLOCK_DEPTH = 32;

    /** With this many rows to use it, a panel of the right operand is worth packing. */
    private static final int PACKING_ROWS = 96;

    /**
     * A smaller product wastes lanes of the wide kernel rather than wait for the JIT to compile a second one, unless it is
     * one of a convolution's many, whose left operands are packed.
     */
    private static final int MIN_NARROW_WORK = 32_768;

    private static final int TILE_CYCLES = 48;
    private static final int ROW_CYCLES = 12;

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
    private final boolean leftIsPacked;

    private Gemm(Program program, Matrix left, Matrix right, Matrix start, Matrix result, Span epilogue) {
        this.kernels = program.kernels();
        this.left = left;
        this.right = right;
        this.start = start;
        this.result = result;
        this.epilogue = epilogue;
        this.leftIsPacked = left.isPacked();
        int rows = left.rows.length;
        int depth = left.columns;
        this.panels =
                panels(kernels, leftIsPacked || (long) rows * depth >= MIN_NARROW_WORK, right.columns, right.runLength);
        this.rowGrain = kernels.narrowRows();
        int parts = program.parts(cycles(kernels, rows, depth, panels), Integer.MAX_VALUE);
        // Each thread reads the whole of the operand that is not split.
        boolean outOfCache = (long) depth * right.columns > 2 * BLOCK_FLOATS;
        boolean byColumns = panels.length > 1 && (rows < parts * rowGrain || (outOfCache && right.columns > rows));
        int usable = byColumns ? Math.min(parts, program.threads()) : parts;
        this.columnParts = byColumns ? Math.min(usable, panels.length) : 1;
        this.rowParts = Math.min(usable / columnParts, Math.ceilDiv(rows, rowGrain));
        this.packs = right.columns > Buffers.OVERHANG && rows / rowParts >= PACKING_ROWS;
        this.blockRows = panels.length == 1 ? FEW_ROWS : Tile.MAX_ROWS;
        int most = mostDepth(rows <= rowGrain, outOfCache);
        this.blockDepth = left.runLength > most
                ? Math.ceilDiv(left.runLength, Math.ceilDiv(left.runLength, most))
                : most / left.runLength * left.runLength;
    }

    private int mostDepth(boolean oneTile, boolean outOfCache) {
        if (oneTile) {
            // A narrow panel takes one cache line from each row, so only shallow blocks let memory stream.
            return outOfCache && !kernels.hasWide() ? MIN_BLOCK_DEPTH : Tile.MAX_DEPTH;
        }
        return packs ? Tile.MAX_DEPTH : Math.clamp(BLOCK_FLOATS / right.columns, MIN_BLOCK_DEPTH, Tile.MAX_DEPTH);
    }

    /** Adds the step; {@code epilogue} then runs on each finished range of {@code result}, a plain matrix. */
    static void add(Program program, Matrix left, Matrix right, Matrix start, Matrix result, Span epilogue) {
        Gemm product = new Gemm(program, left, right, start, result, epilogue);
        program.add(product.rowParts * product.columnParts, product);
    }

    /** A product for one thread to {@link #run(int, int, Scratch) run}. Between runs, the rows of the matrices may move. */
    static Gemm of(Kernels kernels, Matrix left, Matrix right, Matrix start, Matrix result) {
        return new Gemm(new Program(kernels, 1), left, right, start, result, Span.NONE);
    }

    /** About how long a product of plain matrices takes. */
    static double cycles(Kernels kernels, int rows, int depth, int columns) {
        return cycles(kernels, rows, depth, panels(kernels, (long) rows * depth >= MIN_NARROW_WORK, columns, columns));
    }

    private static double cycles(Kernels kernels, int rows, int depth, Panel[] panels) {
        double tiles = 0;
        for (Panel panel : panels) {
            tiles += Math.ceilDiv(rows, panel.wide() ? Kernels.WIDE_ROWS : kernels.narrowRows());
        }
        return tiles * (8.0 * depth + TILE_CYCLES) + rows * (ROW_CYCLES + Elementwise.CYCLES * depth);
    }

    private static Panel[] panels(Kernels kernels, boolean repaysNarrow, int columns, int run) {
        int narrow = Kernels.NARROW_VECTORS * kernels.lanes();
        List<Panel> panels = new ArrayList<>();
        for (int column = 0; column < columns; ) {
            int left = run - column % run;
            boolean wide = kernels.hasWide() && (left > narrow || !repaysNarrow);
            int width = Math.min(left, wide ? Kernels.WIDE_VECTORS * kernels.lanes() : narrow);
            panels.add(new Panel(column, width, wide));
            column += width;
        }
        return panels.toArray(Panel[]::new);
    }

    @Override
    public void run(int part, Scratch scratch) {
        int rowPart = part / columnParts;
        int columnPart = part % columnParts;
        int end = Program.boundary(rowPart + 1, rowParts, left.rows.length, rowGrain);
        int firstPanel = panels.length * columnPart / columnParts;
        int endPanel = panels.length * (columnPart + 1) / columnParts;
        run(
                Program.boundary(rowPart, rowParts, left.rows.length, rowGrain),
                end,
                left.columns,
                firstPanel,
                endPanel,
                scratch);
    }

    /** Computes only the first rows, from the first {@code depth} terms. */
    void run(int rows, int depth, Scratch scratch) {
        run(0, rows, depth, 0, panels.length, scratch);
    }

    private void run(int firstRow, int end, int depth, int firstPanel, int endPanel, Scratch scratch) {
        Tile tile = scratch.tile;
        for (int row = firstRow; row < end; row += tile.rows) {
            tile.rows = Math.min(blockRows, end - row);
            for (int k = 0; k < depth; k += tile.depth) {
                packLeft(row, k, depth, tile);
                for (int panel = firstPanel; panel < endPanel; panel++) {
                    multiply(row, k, panels[panel], scratch);
                }
            }
            finish(row, tile.rows, panels[firstPanel], panels[endPanel - 1]);
        }
    }

    /** A block is some whole runs, or a piece of one. */
    private void packLeft(int row, int k, int depth, Tile tile) {
        int rest = left.runLength > blockDepth ? left.runLength - k % left.runLength : left.columns - k;
        tile.depth = Math.min(Math.min(blockDepth, rest), depth - k);
        tile.source.set(left, row, k);
        tile.left = leftIsPacked ? left.data : tile.packed;
        tile.leftOffset = leftIsPacked ? tile.source.at(0) - Buffers.FIRST : 0;
        if (leftIsPacked) {
            return;
        }
        kernels.pack(
                tile.source,
                tile.rows,
                tile.depth,
                Math.min(tile.depth, left.runLength),
                left.runStride,
                tile.left,
                Tile.STRIDE);
    }

    private void multiply(int row, int k, Panel panel, Scratch scratch) {
        Tile tile = scratch.tile;
        tile.start.set(k == 0 ? start : result, row, panel.column());
        tile.right.set(right, k, panel.column());
        if (packs) {
            kernels.pack(tile.right, tile.depth, panel.width(), panel.width(), 0, scratch.panel.data, Buffers.OVERHANG);
            tile.right.set(scratch.panel, 0, 0);
        }
        if (panel.width() < (panel.wide() ? Kernels.WIDE_VECTORS : Kernels.NARROW_VECTORS) * kernels.lanes()) {
            tile.result.set(scratch.edge, 0, 0);
            tiles(tile, panel.wide());
            unpack(scratch.edge, tile.rows, row, panel);
        } else {
            tile.result.set(result, row, panel.column());
            tiles(tile, panel.wide());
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
