package dev.bellman.backend.cpu;

import static dev.bellman.backend.cpu.Tiling.POINTS;

import dev.bellman.api.graph.Convolution;
import dev.bellman.api.tensor.Shape;
import java.util.Arrays;
import java.util.function.BiFunction;

/**
 * A convolution and its gradients in about half the multiplications (Lavin and Gray, 2016). Seen in cells of stride x stride
 * pixels, the usual kernels are 2x2 or 3x3, with a stride of 1. A tile of 4x4 cells then gives 3x3 or 2x2 outputs from 16
 * products rather than 36, once images and weights are {@link Tiling transformed}. The gradients take the same steps, transposed.
 */
final class Winograd implements Convolutions.Method {
    /** The bases for the points 0, 1, -1 and infinity. */
    private static final float[][] IMAGES = {{1, 0, -1, 0}, {0, 1, 1, 0}, {0, -1, 1, 0}, {0, -1, 0, 1}};

    private static final float[][] TWO_WEIGHTS = {{1, 0}, {0.5f, 0.5f}, {0.5f, -0.5f}, {0, 1}};
    private static final float[][] THREE_WEIGHTS = {{1, 0, 0}, {0.5f, 0.5f, 0.5f}, {0.5f, -0.5f, 0.5f}, {0, 0, 1}};
    private static final float[][] TWO_OUTPUTS = {{1, 0}, {1, 1}, {1, -1}, {0, 1}};
    private static final float[][] THREE_OUTPUTS = {{1, 0, 0}, {1, 1, 1}, {1, -1, 1}, {0, 0, 1}};

    /** The point (1, 1) enters every output once, so the bias is added there. */
    private static final int BIAS_POINT = WinogradTransform.WAYS + 1;

    /** With more than this share of the plain sum's multiplications, the transforms do not pay. */
    private static final double MOST_WORK = 0.75;

    /** Images are taken in chunks of about this many tiles: enough to use the weights well, few enough to stay in cache. */
    private static final int CHUNK_TILES = 56;

    /** One thread's buffers for a chunk of images. */
    private final class Workspace {
        final float[] image = program.temporary(geometry.images().size() / batch);
        final float[] halfway = program.temporary(Math.max(imageTiling.halfwaySize(), outputTiling.halfwaySize()));
        final float[] imagePoints = program.temporary(imageTiling.pointsSize());
        final float[] outputPoints = program.temporary(outputTiling.pointsSize());

        void spreadImages(Images images, int chunk, Scratch scratch) {
            ChannelsLast frames = images.frames();
            for (int i = 0; i < count(chunk); i++) {
                if (frames == null) {
                    imageTiling.spread(images.floats(), chunk * chunkSize + i, halfway, imagePoints, i);
                } else {
                    frames.convert(chunk * chunkSize + i, image, Buffers.FIRST, scratch);
                    imageTiling.spread(image, 0, halfway, imagePoints, i);
                }
            }
        }

        void spreadOutputs(float[] outputs, int chunk) {
            for (int i = 0; i < count(chunk); i++) {
                outputTiling.spread(outputs, chunk * chunkSize + i, halfway, outputPoints, i);
            }
        }

        void gather(Tiling tiling, float[] points, int chunk, float[] result, Span epilogue) {
            for (int i = 0; i < count(chunk); i++) {
                tiling.gather(points, i, halfway, result, chunk * chunkSize + i, epilogue);
            }
        }
    }

    private final Program program;
    private final Convolution geometry;
    private final int batch;
    private final int filters;
    private final int chunkSize;
    private final int chunks;
    private final Tiling imageTiling;
    private final Tiling outputTiling;
    private final Tiling.Rule weightRule;

    /** For a geometry that {@link #suits} and has no padding. */
    Winograd(Program program, Convolution geometry) {
        this.program = program;
        this.geometry = geometry;
        batch = geometry.images().dim(0);
        filters = geometry.weights().dim(3);
        int images = Integer.highestOneBit(Math.ceilDiv(CHUNK_TILES, tiles(geometry)));
        chunkSize = Math.ceilDiv(batch, Math.max(2, Math.ceilDiv(batch, images)));
        chunks = Math.ceilDiv(batch, chunkSize);
        int step = step(geometry);
        imageTiling = new Tiling(
                program.kernels(),
                geometry.images().with(0, chunkSize),
                geometry.strideHeight(),
                new Tiling.Rule(IMAGES, step));
        outputTiling = new Tiling(
                program.kernels(),
                geometry.output().with(0, chunkSize),
                1,
                new Tiling.Rule(step == 3 ? THREE_OUTPUTS : TWO_OUTPUTS, step));
        weightRule = new Tiling.Rule(step == 3 ? TWO_WEIGHTS : THREE_WEIGHTS, WinogradTransform.WAYS);
    }

    /** It rounds differently from the plain sum, so this follows neither from the machine nor from the size of the batch. */
    static boolean suits(Convolution c) {
        int stride = c.strideHeight();
        int size = c.weights().dim(0);
        int cells = size / stride;
        return c.strideWidth() == stride
                && c.weights().dim(1) == size
                && (size == 2 * stride || size == 3 * stride)
                && stride * c.weights().dim(2) % WinogradTransform.GRAIN == 0
                && c.weights().dim(3) % WinogradTransform.GRAIN == 0
                && (double) POINTS * tiles(c)
                        <= MOST_WORK
                                * cells
                                * cells
                                * c.output().dim(1)
                                * c.output().dim(2);
    }

    @Override
    public void forward(Images images, float[] weights, float[] bias, float[] output, Span epilogue) {
        Shape shape = geometry.weights();
        Tiling weightTiling = weightTiling(Shape.of(1, shape.dim(0), shape.dim(1), shape.dim(2) * filters));
        float[] weightPoints = spread(weightTiling, weights, 1);
        add(chunks, (workspace, branch) -> {
            for (int point = 0; point < POINTS; point++) {
                Matrix left = imageTiling.matrix(workspace.imagePoints, point);
                int rows = left.rows.length;
                Gemm.add(
                        branch,
                        left,
                        weightTiling.matrix(weightPoints, point).folded(filters),
                        point == BIAS_POINT ? Matrix.repeating(bias, rows, filters) : GemmLayouts.zeros(rows, filters),
                        outputTiling.matrix(workspace.outputPoints, point),
                        Span.NONE);
            }
            ParallelStep.Work products = branch.takeSteps();
            return (chunk, scratch) -> {
                workspace.spreadImages(images, chunk, scratch);
                products.run(0, scratch);
                workspace.gather(outputTiling, workspace.outputPoints, chunk, output, epilogue);
            };
        });
    }

    @Override
    public void imageGradient(float[] weights, float[] gradient, float[] result, Span epilogue) {
        Tiling weightTiling = filtersFirst();
        float[] weightPoints = spread(weightTiling, weights, filters);
        add(chunks, (workspace, branch) -> {
            for (int point = 0; point < POINTS; point++) {
                Matrix sums = imageTiling.matrix(workspace.imagePoints, point);
                Gemm.add(
                        branch,
                        outputTiling.matrix(workspace.outputPoints, point),
                        weightTiling.matrix(weightPoints, point),
                        GemmLayouts.zeros(sums.rows.length, sums.columns),
                        sums,
                        Span.NONE);
            }
            ParallelStep.Work products = branch.takeSteps();
            return (chunk, scratch) -> {
                workspace.spreadOutputs(gradient, chunk);
                products.run(0, scratch);
                workspace.gather(imageTiling, workspace.imagePoints, chunk, result, epilogue);
            };
        });
    }

    @Override
    public float[] weightGradient(Images images, float[] gradient) {
        Tiling weightTiling = filtersFirst();
        PartialSums shares = new PartialSums(program, chunks, geometry.weights().size());
        int rows = chunkSize * tiles(geometry);
        add(shares.count(), (workspace, branch) -> {
            float[] weightPoints = program.temporary(weightTiling.pointsSize());
            Matrix transposed = Matrix.packed(program.temporary(Matrix.packedSize(filters, rows)), filters, rows);
            for (int point = 0; point < POINTS; point++) {
                Transposition.add(branch, outputTiling.matrix(workspace.outputPoints, point), transposed, null);
                Matrix sums = weightTiling.matrix(weightPoints, point);
                Gemm.add(branch, transposed, imageTiling.matrix(workspace.imagePoints, point), sums, sums, Span.NONE);
            }
            ParallelStep.Work products = branch.takeSteps();
            return (share, scratch) -> {
                Arrays.fill(weightPoints, 0);
                for (int chunk = shares.firstChunk(share); chunk < shares.firstChunk(share + 1); chunk++) {
                    if (count(chunk) < chunkSize) {
                        Arrays.fill(workspace.imagePoints, 0);
                        Arrays.fill(workspace.outputPoints, 0);
                    }
                    workspace.spreadImages(images, chunk, scratch);
                    workspace.spreadOutputs(gradient, chunk);
                    products.run(0, scratch);
                }
                for (int filter = 0; filter < filters; filter++) {
                    weightTiling.gather(weightPoints, filter, workspace.halfway, shares.sum(share), filter, Span.NONE);
                }
            };
        });
        return shares.total(program);
    }

    /** The outputs along a tile's side. */
    private static int step(Convolution c) {
        return WinogradTransform.WAYS + 1 - c.weights().dim(0) / c.strideHeight();
    }

    private static int tiles(Convolution c) {
        return Math.ceilDiv(c.output().dim(1), step(c))
                * Math.ceilDiv(c.output().dim(2), step(c));
    }

    private int count(int chunk) {
        return Math.min(chunkSize, batch - chunk * chunkSize);
    }

    private void add(int parts, BiFunction<Workspace, Program, ParallelStep.Work> work) {
        program.addPerThread(parts, () -> work.apply(new Workspace(), new Program(program.kernels(), 1)));
    }

    /** Each filter is like an image of one tile. */
    private Tiling filtersFirst() {
        return weightTiling(geometry.weights().without(3).prepend(filters));
    }

    private Tiling weightTiling(Shape shape) {
        return new Tiling(program.kernels(), shape, geometry.strideHeight(), weightRule);
    }

    /** Adds the step that transforms weights, which are so many images, and returns the buffer of their points. */
    private float[] spread(Tiling tiling, float[] weights, int count) {
        float[] halfway = program.temporary(tiling.halfwaySize());
        float[] points = program.temporary(tiling.pointsSize());
        program.add(1, (_, _) -> {
            for (int i = 0; i < count; i++) {
                tiling.spread(weights, i, halfway, points, i);
            }
        });
        return points;
    }
}
