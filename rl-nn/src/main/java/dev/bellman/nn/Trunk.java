package dev.bellman.nn;

import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Network;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.Shape;

/**
 * The layers between the observations of any {@link Task} and an algorithm's heads: the user's own network if the task has
 * one, and otherwise the one that the settings describe. It holds no learned state.
 *
 * {@snippet :
 * Node features = trunk.features(parameters, trunk.encode(observations));
 * Node values = trunk.head(parameters.child("values"), features, task.actionCount(), 1);
 * }
 *
 * <p>Images pass the convolutions and then the dense layers. An image that is too small for the convolutions is treated as
 * a vector. A learner must feed and refresh the {@link #statistics}, or vectors encode as zeros.
 */
public final class Trunk implements Network {
    /** The side of the smallest image that the convolutions of the Nature DQN fit. */
    private static final int NATURE_SIDE = 36;

    private final Task task;
    private final NetworkSettings settings;
    private final boolean image;

    public Trunk(Task task, NetworkSettings settings) {
        this.task = task;
        this.settings = settings;
        int side = 1;
        for (int i = settings.kernels().size() - 1; i >= 0; i--) {
            side = Math.clamp(
                    (side - 1L) * settings.strides().get(i) + settings.kernels().get(i), 1, Integer.MAX_VALUE);
        }
        image = imageSide(task) >= (task.network().isPresent() ? 1 : side);
    }

    /** Whether the task's observations are images that fit the default convolutions, for {@link dev.bellman.api.agent.AlgorithmProvider#recommend}. */
    public static boolean seesImages(Task task) {
        return imageSide(task) >= NATURE_SIDE;
    }

    /** A batch of raw observations as the floats that a {@link Network} takes. Several networks can share the result. */
    public Node encode(Node observations) {
        if (task.observations() instanceof Discrete(int count)) {
            return observations.oneHot(count);
        }
        if (image) {
            return channelsLast(observations).toFloat(1.0 / 255);
        }
        Node rows = observations.flatten();
        if (standardizes()) {
            return ObservationStatistics.standardize(rows.toFloat(), settings.tails());
        }
        return task.observations() instanceof Bytes ? rows.toFloat(1.0 / 255) : rows;
    }

    /** The features {@code [batch, width]} of observations that were {@link #encode encoded}. */
    @Override
    public Node features(Parameters parameters, Node observations) {
        if (task.network().isPresent()) {
            return task.network()
                    .get()
                    .features(parameters.child("network"), observations)
                    .flatten();
        }
        Layers layers = layers(Math.sqrt(2));
        Activation activation = settings.layerNorm() ? Activation.IDENTITY : settings.activation();
        Node x = observations;
        for (int i = 0; image && i < settings.filters().size(); i++) {
            x = layers.convolution(
                    parameters.child("convolution" + i),
                    x,
                    settings.filters().get(i),
                    settings.kernels().get(i),
                    settings.strides().get(i),
                    0,
                    activation);
            x = layerNorm(parameters.child("convolution_norm" + i), x);
        }
        for (int i = 0; i < settings.hidden().size(); i++) {
            x = layers.dense(parameters.child("dense" + i), x, settings.hidden().get(i), activation);
            x = layerNorm(parameters.child("dense_norm" + i), x);
        }
        return x.flatten();
    }

    /** A linear layer on the features. Orthogonal weights start at the length {@code gain}: 1 suits values, 0.01 a policy. */
    public Node head(Parameters parameters, Node features, int width, double gain) {
        return layers(gain).dense(parameters, features, width, Activation.IDENTITY);
    }

    /** New statistics for a learner to keep. They do nothing if these observations are not standardised. */
    public ObservationStatistics statistics(NetworkBackend backend) {
        return new ObservationStatistics(
                standardizes() ? task.observations().shape().size() : 0, backend);
    }

    /** Normalises over the last axis and activates, if the settings ask for layer norm. */
    private Node layerNorm(Parameters parameters, Node x) {
        if (!settings.layerNorm()) {
            return x;
        }
        Node rows = x.reshape(x.shape().size() / x.dim(-1), x.dim(-1));
        return Layers.layerNorm(parameters, rows, settings.activation()).reshape(x.shape());
    }

    private boolean standardizes() {
        return settings.standardize() && !image && !(task.observations() instanceof Discrete);
    }

    private Layers layers(double gain) {
        return switch (settings.initialization()) {
            case ORTHOGONAL -> Layers.orthogonal(gain);
            case UNIFORM -> Layers.uniform();
        };
    }

    private Node channelsLast(Node images) {
        Node pixels = images;
        if (task.history() > 1) {
            pixels = images.shape().rank() == 4 ? images.transpose(0, 2, 3, 1) : images.transpose(0, 2, 3, 1, 4);
        }
        int positions = pixels.dim(0) * pixels.dim(1) * pixels.dim(2);
        return pixels.reshape(
                pixels.dim(0), pixels.dim(1), pixels.dim(2), pixels.shape().size() / positions);
    }

    /** The shorter side of a frame, or 0 if the observations are not images. */
    private static int imageSide(Task task) {
        if (!(task.observations() instanceof Bytes(Shape shape))) {
            return 0;
        }
        Shape frame = task.history() > 1 ? shape.without(0) : shape;
        return frame.rank() == 2 || frame.rank() == 3 ? Math.min(frame.dim(0), frame.dim(1)) : 0;
    }
}
