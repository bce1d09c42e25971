package dev.bellman.backend.onnx;

import static dev.bellman.backend.onnx.OnnxGraph.attribute;
import static dev.bellman.backend.onnx.OnnxGraph.attributes;

import ai.onnx.proto.OnnxMl.AttributeProto;
import dev.bellman.api.graph.Convolution;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;

/**
 * States a convolution and its gradients in ONNX, whose images have their channels first. The transposes between one
 * layer and the next cancel.
 */
final class Convolutions {
    private final OnnxGraph graph;

    Convolutions(OnnxGraph graph) {
        this.graph = graph;
    }

    /** Of images, weights and bias. */
    String forward(Convolution c, List<String> operands) {
        return channelsLast(graph.add("Conv", inOnnxLayout(operands), strides(c), pads(c)));
    }

    /** Likewise followed by ReLU, in one call of cuDNN rather than three. This ReLU turns NaN into 0. */
    String rectified(Convolution c, List<String> operands) {
        return channelsLast(graph.addRuntimeOperator(
                "FusedConv", inOnnxLayout(operands), strides(c), pads(c), attribute("activation", "Relu")));
    }

    String imageGradient(Convolution c, String weights, String gradient) {
        Shape padded = padded(c);
        return channelsLast(graph.add(
                "ConvTranspose",
                List.of(channelsFirst(gradient), graph.transpose(weights, FilterLayout.TO_DEVICE)),
                strides(c),
                pads(c),
                attributes(
                        "output_padding",
                        (padded.dim(2) - c.weights().dim(0)) % c.strideHeight(),
                        (padded.dim(3) - c.weights().dim(1)) % c.strideWidth())));
    }

    /** Gathers each window into a row and multiplies, which on a GPU is twice as fast as a dilated convolution. */
    String weightGradient(Convolution c, String images, String gradient) {
        Shape padded = padded(c);
        String source = c.padHeight() + c.padWidth() == 0
                ? channelsFirst(images)
                : graph.add(
                        "Pad",
                        channelsFirst(images),
                        graph.integers(0, 0, c.padHeight(), c.padWidth(), 0, 0, c.padHeight(), c.padWidth()));
        int batch = padded.dim(0);
        int run = gcd(padded.dim(3), gcd(c.weights().dim(1), c.strideWidth()));
        Tensor runs = windowRuns(c, run);
        String windows = graph.add(
                "Gather",
                List.of(
                        graph.reshape(source, padded, Shape.of(batch, padded.size() / batch / run, run)),
                        graph.constant(runs)),
                attribute("axis", 1));
        int filters = c.weights().dim(3);
        int rows = c.output().size() / filters;
        int taps = c.weights().size() / filters;
        String product = graph.add(
                "Gemm",
                List.of(
                        graph.reshape(gradient, c.output(), Shape.of(rows, filters)),
                        graph.reshape(windows, Shape.of(batch, runs.shape().size(), run), Shape.of(rows, taps))),
                attribute("transA", 1));
        return graph.transpose(
                graph.reshape(product, Shape.of(filters, taps), FilterLayout.onDevice(c.weights())),
                FilterLayout.FROM_DEVICE);
    }

    /** A padded image is cut into runs of adjacent pixels, which no window splits. These are the runs of each window. */
    private static Tensor windowRuns(Convolution c, int run) {
        int height = padded(c).dim(2);
        int width = padded(c).dim(3);
        int outputWidth = c.output().dim(2);
        int kernelHeight = c.weights().dim(0);
        int[] taps = IntStream.range(0, c.weights().dim(2) * kernelHeight)
                .map(line -> (line / kernelHeight * height + line % kernelHeight) * width)
                .flatMap(start -> IntStream.range(0, c.weights().dim(1) / run).map(i -> start + i * run))
                .toArray();
        int[] runs = IntStream.range(0, c.output().dim(1) * outputWidth)
                .map(window -> window / outputWidth * c.strideHeight() * width + window % outputWidth * c.strideWidth())
                .flatMap(corner -> IntStream.of(taps).map(tap -> (corner + tap) / run))
                .toArray();
        return Tensor.ofInts(Shape.of(runs.length), runs);
    }

    /** The padded images' shape, with channels first. */
    private static Shape padded(Convolution c) {
        Shape images = c.images();
        return Shape.of(
                images.dim(0), images.dim(3), images.dim(1) + 2 * c.padHeight(), images.dim(2) + 2 * c.padWidth());
    }

    private static AttributeProto strides(Convolution c) {
        return attributes("strides", c.strideHeight(), c.strideWidth());
    }

    private static AttributeProto pads(Convolution c) {
        return attributes("pads", c.padHeight(), c.padWidth(), c.padHeight(), c.padWidth());
    }

    private static int gcd(int a, int b) {
        return BigInteger.valueOf(a).gcd(BigInteger.valueOf(b)).intValue();
    }

    private List<String> inOnnxLayout(List<String> operands) {
        return List.of(
                channelsFirst(operands.get(0)),
                graph.transpose(operands.get(1), FilterLayout.TO_DEVICE),
                operands.get(2));
    }

    private String channelsFirst(String images) {
        return graph.transpose(images, List.of(0, 3, 1, 2));
    }

    private String channelsLast(String images) {
        return graph.transpose(images, List.of(0, 2, 3, 1));
    }
}
