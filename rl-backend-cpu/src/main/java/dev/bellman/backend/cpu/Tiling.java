package dev.bellman.backend.cpu;

import static dev.bellman.backend.cpu.WinogradTransform.WAYS;

import dev.bellman.api.tensor.Shape;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One of the three transforms of {@link Winograd}. It sees an image as cells of stride x stride pixels, cuts those into
 * square tiles, and maps each tile to 4x4 points. Each point has a matrix with a row for each tile. A row of tiles is mapped
 * first down and then across, so that what lies halfway stays in the first-level cache.
 */
final class Tiling {
    static final int POINTS = WAYS * WAYS;

    /** Tiles that begin {@code step} cells apart. The basis has a row for each point, and a column for each cell of a side. */
    static final class Rule {
        private final float[][] basis;
        private final int step;

        Rule(float[][] basis, int step) {
            this.basis = basis;
            this.step = step;
        }

        int side() {
            return basis[0].length;
        }

        int tiles(int cells) {
            return Math.ceilDiv(cells - side(), step) + 1;
        }

        /** How many cells the last tile has. */
        int rest(int cells) {
            return cells - (tiles(cells) - 1) * step;
        }
    }

    private final Kernels kernels;
    private final Rule rule;
    private final int imageSize;
    private final int band;
    private final int tilesDown;
    private final int tilesAcross;
    private final int cellSize;
    private final int rows;
    private final int rowStride;
    private final int abreast;
    private final WinogradTransform down;
    private final WinogradTransform lastDown;
    private final WinogradTransform across;
    private final WinogradTransform lastAcross;

    /** For points that hold the tiles of as many images as {@code shape} has. Cells past an edge are zeros. */
    Tiling(Kernels kernels, Shape shape, int stride, Rule rule) {
        this.kernels = kernels;
        this.rule = rule;
        int height = shape.dim(1) / stride;
        int width = shape.dim(2) / stride;
        int line = shape.dim(2) * shape.dim(3);
        imageSize = shape.dim(1) * line;
        band = stride * line;
        tilesDown = rule.tiles(height);
        tilesAcross = rule.tiles(width);
        cellSize = stride * stride * shape.dim(3);
        rows = shape.dim(0) * tilesDown * tilesAcross;
        // As many points lie side by side as fit in a packed row, so that a product can read them where they are.
        abreast = Integer.highestOneBit(Math.max(1, Tile.MAX_DEPTH / cellSize));
        rowStride = Math.max(cellSize, Tile.STRIDE);
        down = down(rule.side());
        lastDown = down(rule.rest(height));
        across = across(stride, 0, tilesAcross - 1, rule.side());
        lastAcross = across(stride, tilesAcross - 1, 1, rule.rest(width));
    }

    /** The size of the buffer for a row of tiles between the two passes. */
    int halfwaySize() {
        return WAYS * band;
    }

    /** The size of the buffer for all points. */
    int pointsSize() {
        return origin(POINTS) + Matrix.packedSize(0, 0);
    }

    /** One point's matrix. */
    Matrix matrix(float[] points, int point) {
        return Matrix.strided(points, origin(point), rows, cellSize, rowStride);
    }

    /** Transforms an image into the rows that the points have for their image number {@code place}. */
    void spread(float[] images, int image, float[] halfway, float[] points, int place) {
        for (int row = 0; row < tilesDown; row++) {
            kernels.spread(
                    row == tilesDown - 1 ? lastDown : down, images, inImages(image, row), halfway, Buffers.FIRST);
            kernels.spread(across, halfway, Buffers.FIRST, points, inPoints(place, row));
            kernels.spread(lastAcross, halfway, Buffers.FIRST, points, inPoints(place, row));
        }
    }

    /** The transpose of {@link #spread}, in which tiles that overlap add up; {@code epilogue} then runs on the image. */
    void gather(float[] points, int place, float[] halfway, float[] images, int image, Span epilogue) {
        boolean adds = rule.step < rule.side();
        int from = inImages(image, 0);
        Arrays.fill(images, from, adds ? from + imageSize : from, 0);
        for (int row = 0; row < tilesDown; row++) {
            Arrays.fill(halfway, Buffers.FIRST, Buffers.FIRST + (adds ? halfwaySize() : 0), 0);
            kernels.gather(across, points, inPoints(place, row), halfway, Buffers.FIRST, adds);
            kernels.gather(lastAcross, points, inPoints(place, row), halfway, Buffers.FIRST, adds);
            kernels.gather(
                    row == tilesDown - 1 ? lastDown : down, halfway, Buffers.FIRST, images, inImages(image, row), adds);
        }
        epilogue.run(from, from + imageSize);
    }

    private int origin(int point) {
        return Math.multiplyExact(point / abreast * rows, rowStride) + point % abreast * cellSize;
    }

    private int inImages(int image, int row) {
        return Buffers.FIRST + image * imageSize + row * rule.step * band;
    }

    private int inPoints(int place, int row) {
        return Buffers.FIRST + (place * tilesDown + row) * tilesAcross * rowStride;
    }

    private WinogradTransform down(int side) {
        int[] bands = IntStream.range(0, WAYS).map(point -> point * band).toArray();
        return new WinogradTransform(rule.basis, side, new int[1], band, new int[1], bands, band);
    }

    /** Has a place for each point of the way down, each of {@code count} tiles, and each line of a cell. */
    private WinogradTransform across(int lines, int firstTile, int count, int side) {
        int run = cellSize / lines;
        int[] extents = {WAYS, count, lines};
        int[] cells = new Layout(extents, new int[] {band, rule.step * run, band / lines}, 0)
                .offsets(firstTile * rule.step * run);
        int[] points = new Layout(extents, new int[] {0, rowStride, run}, 0).offsets(firstTile * rowStride);
        Arrays.setAll(points, place -> points[place] + origin(place / (count * lines) * WAYS));
        return new WinogradTransform(
                rule.basis,
                side,
                cells,
                run,
                points,
                IntStream.range(0, WAYS).map(this::origin).toArray(),
                run);
    }
}
