package dev.bellman.backend.onnx;

import static dev.bellman.backend.onnx.OnnxGraph.attribute;
import static dev.bellman.backend.onnx.OnnxGraph.attributes;

import dev.bellman.api.graph.Convolution;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.List;
import java.util.stream.IntStream;

/**
 * States a convolution and its gradients in ONNX, whose images have their channels first. ONNX Runtime cancels the
 * transposes between one layer and the next.
 */
final class Convolutions {
    private final OnnxGraph graph;

    Convolutions(OnnxGraph graph) {
        this.graph = graph;
    }

    /** Of images, weights and bias. */
    String forward(Convolution c, List<String> operands) {
        return channelsLast(graph.add(
                "Conv",
                List.of(channelsFirst(operands.get(0)), filtersFirst(operands.get(1)), operands.get(2)),
                attributes("strides", c.strideHeight(), c.strideWidth()),
                attributes("pads", c.padHeight(), c.padWidth(), c.padHeight(), c.padWidth())));
    }

    String imageGradient(Convolution c, String weights, String gradient) {
        Shape padded = padded(c);
        return channelsLast(graph.add(
                "ConvTranspose",
                List.of(channelsFirst(gradient), filtersFirst(weights)),
                attributes("strides", c.strideHeight(), c.strideWidth()),
                attributes("pads", c.padHeight(), c.padWidth(), c.padHeight(), c.padWidth()),
                attributes(
                        "output_padding",
                        (padded.dim(1) - c.weights().dim(0)) % c.strideHeight(),
                        (padded.dim(2) - c.weights().dim(1)) % c.strideWidth())));
    }

    /** Gathers each window into a row and multiplies, which on a GPU is twice as fast as a dilated convolution. */
    String weightGradient(Convolution c, String images, String gradient) {
        Shape padded = padded(c);
        String source = padded.equals(c.images())
                ? images
                : graph.add(
                        "Pad",
                        images,
                        graph.integers(0, c.padHeight(), c.padWidth(), 0, 0, c.padHeight(), c.padWidth(), 0));
        String pixels = graph.reshape(source, Shape.of(padded.dim(0), padded.dim(1) * padded.dim(2), padded.dim(3)));
        String windows = graph.add("Gather", List.of(pixels, graph.constant(windowPixels(c))), attribute("axis", 1));
        int filters = c.weights().dim(3);
        int rows = c.output().size() / filters;
        String product = graph.add(
                "Gemm",
                List.of(
                        graph.reshape(windows, Shape.of(rows, c.weights().size() / filters)),
                        graph.reshape(gradient, Shape.of(rows, filters))),
                attribute("transA", 1));
        return graph.reshape(product, c.weights());
    }

    /** The index in a padded image of each pixel of each window. */
    private static Tensor windowPixels(Convolution c) {
        int width = padded(c).dim(2);
        int outputWidth = c.output().dim(2);
        int kernelWidth = c.weights().dim(1);
        int[] pixels = IntStream.range(0, c.output().dim(1) * outputWidth)
                .map(window -> window / outputWidth * c.strideHeight() * width + window % outputWidth * c.strideWidth())
                .flatMap(corner -> IntStream.range(0, c.weights().dim(0) * kernelWidth)
                        .map(tap -> corner + tap / kernelWidth * width + tap % kernelWidth))
                .toArray();
        return Tensor.ofInts(Shape.of(pixels.length), pixels);
    }

    private static Shape padded(Convolution c) {
        return c.images()
                .with(1, c.images().dim(1) + 2 * c.padHeight())
                .with(2, c.images().dim(2) + 2 * c.padWidth());
    }

    private String channelsFirst(String images) {
        return graph.transpose(images, 0, 3, 1, 2);
    }

    private String channelsLast(String images) {
        return graph.transpose(images, 0, 2, 3, 1);
    }

    private String filtersFirst(String weights) {
        return graph.transpose(weights, 3, 2, 0, 1);
    }
}
