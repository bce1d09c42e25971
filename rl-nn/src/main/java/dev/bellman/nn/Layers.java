package dev.bellman.nn;

import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Convolution;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.graph.Parameters.Initializer;
import dev.bellman.api.tensor.Shape;
import java.util.function.IntFunction;

/**
 * Dense and convolutional layers that start from one kind of weights. Each declares {@code weights} and {@code bias} in the
 * parameters that it is given, so give each its own {@link Parameters#child}:
 *
 * {@snippet :
 * Layers layers = Layers.uniform();
 * Node hidden = layers.dense(parameters.child("hidden"), x, 64, Activation.RELU);
 * Node logits = layers.dense(parameters.child("output"), hidden, 10, Activation.IDENTITY);
 * }
 *
 * @param weights the initializer of the weights, given the number of inputs to one unit
 * @param bias the initializer of the bias, likewise
 */
public record Layers(IntFunction<Initializer> weights, IntFunction<Initializer> bias) {
    /** Weights and biases uniform within one over the root of a unit's inputs, as in Torch and PyTorch. */
    public static Layers uniform() {
        IntFunction<Initializer> uniform = inputs -> Initializers.uniform(1 / Math.sqrt(inputs));
        return new Layers(uniform, uniform);
    }

    /** Orthogonal weights (Saxe et al., 2014) and zero biases. The root of 2 suits hidden layers. */
    public static Layers orthogonal(double gain) {
        return new Layers(_ -> Initializers.orthogonal(gain), _ -> Initializers.constant(0));
    }

    /** From {@code [batch, ...]}, which is flattened, to {@code [batch, width]}. */
    public Node dense(Parameters parameters, Node x, int width, Activation activation) {
        Node rows = x.flatten();
        return layer(new Op.Dense(activation), parameters, rows, 0, Shape.of(rows.dim(1), width));
    }

    /** A square convolution from {@code [batch, height, width, channels]} to {@code [batch, height', width', filters]}. */
    public Node convolution(
            Parameters parameters, Node images, int filters, int size, int stride, int padding, Activation activation) {
        Shape kernel = Shape.of(size, size, images.dim(-1), filters);
        return convolution(
                parameters,
                images,
                new Convolution(images.shape(), kernel, stride, stride, padding, padding),
                activation);
    }

    /** A convolution of any geometry. */
    public Node convolution(Parameters parameters, Node images, Convolution geometry, Activation activation) {
        return convolution(parameters, images, 0, geometry, activation);
    }

    /** A convolution of {@code images - centre}, which must need no padding. The subtraction is folded into the bias. */
    Node convolution(Parameters parameters, Node images, double centre, Convolution geometry, Activation activation) {
        return layer(new Op.Conv(geometry, activation), parameters, images, centre, geometry.weights());
    }

    /** Gives each row of {@code [batch, width]} mean 0 and variance 1, then a learned {@code gain} and {@code bias} (Ba et al., 2016), activated. */
    public static Node layerNorm(Parameters parameters, Node x, Activation activation) {
        Shape width = Shape.of(x.dim(1));
        return Node.of(
                new Op.LayerNorm(activation),
                x,
                parameters.get("gain", width, Initializers.constant(1)),
                parameters.get("bias", width, Initializers.constant(0)));
    }

    private Node layer(Op op, Parameters parameters, Node x, double centre, Shape shape) {
        int units = shape.dim(-1);
        int inputs = shape.size() / units;
        Node factors = parameters.get("weights", shape, weights.apply(inputs));
        Node biases = parameters.get("bias", Shape.of(units), bias.apply(inputs));
        return Node.of(
                op,
                x,
                factors,
                centre == 0
                        ? biases
                        : biases.minus(factors.reshape(inputs, units)
                                .sum(0)
                                .reshape(units)
                                .times(centre)));
    }
}
