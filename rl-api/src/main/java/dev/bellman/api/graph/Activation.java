package dev.bellman.api.graph;

/** An element-wise function whose derivative follows from its output alone, so that a layer need keep nothing else. */
public enum Activation {
    IDENTITY,
    RELU,
    /** ReLU with the slope {@link #LEAK} below zero. */
    LEAKY_RELU,
    SIGMOID,
    TANH;

    public static final float LEAK = 0.01f;

    /** This function of {@code x}, in simple operations. */
    public Node apply(Node x) {
        return switch (this) {
            case IDENTITY -> x;
            case RELU -> x.max(0);
            case LEAKY_RELU -> x.max(x.times(LEAK));
            case SIGMOID -> x.sigmoid();
            case TANH -> x.tanh();
        };
    }

    /** The gradient at this function's input, given its output {@code y} and the gradient there, in simple operations. */
    Node backward(Node y, Node gradient) {
        return switch (this) {
            case IDENTITY -> gradient;
            case RELU -> y.greater(0).select(gradient, y.filled(0));
            case LEAKY_RELU -> y.greater(0).select(gradient, gradient.times(LEAK));
            case SIGMOID -> gradient.times(y.times(y.filled(1).minus(y)));
            case TANH -> gradient.times(y.filled(1).minus(y.square()));
        };
    }
}
