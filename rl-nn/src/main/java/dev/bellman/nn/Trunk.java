package dev.bellman.nn;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Convolution;
import dev.bellman.api.graph.Network;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.tensor.Shape;
import java.util.List;
import java.util.Optional;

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
 * a vector. A record passes layers that follow from its fields, and then the dense ones. A learner must feed and refresh the {@link #statistics}, or vectors encode as zeros.
 */
public final class Trunk implements Network {

    /** Centred pixels are in units of so many grey levels. */
    private static final double CENTRED_UNIT = 32;

    private static final double CENTRE = 128 / CENTRED_UNIT;

    /** The side of the smallest image that the convolutions of the Nature DQN fit. */
    private static final int NATURE_SIDE = 36;

    private final Task task;
    private final NetworkSettings settings;
    private final boolean image;
    private final int leastSide;
    private final Optional<Network> ownTrunk;

    public Trunk(Task task, NetworkSettings settings) {
        this.task = task;
        this.settings = settings;
        int side = 1;
        for (int i = settings.kernels().size() - 1; i >= 0; i--) {
            side = Math.clamp(
                    (side - 1L) * settings.strides().get(i) + settings.kernels().get(i), 1, Integer.MAX_VALUE);
        }
        leastSide = side;
        ownTrunk = task.network().filter(Network::replacesTrunk);
        image = imageSide(task) >= (ownTrunk.isPresent() ? 1 : side);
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
        if (task.observations() instanceof RecordSpace) {
            return observations;
        }
        if (image) {
            Node pixels = channelsLast(observations).toFloat(centresPixels() ? 1 / CENTRED_UNIT : 1.0 / 255);
            return centresPixels() && !centresInBias() ? pixels.plus(-CENTRE) : pixels;
        }
        Node rows = observations.flatten();
        if (standardizes()) {
            return RoleLayers.mark(
                    ObservationStatistics.standardize(rows.toFloat(), settings.tails()), rows, task.roles());
        }
        return task.observations() instanceof Bytes
                ? rows.toFloat(1.0 / 255)
                : RoleLayers.mark(rows, rows, task.roles());
    }

    /** The features {@code [batch, width]} of observations that were {@link #encode encoded}. */
    @Override
    public Node features(Parameters parameters, Node observations) {
        if (settings.isRecurrent()) {
            throw new InvalidInputException(
                    "This algorithm cannot take algorithm.network.recurrent. Use ppo, or the preprocessor history.");
        }
        return feedForward(parameters, observations);
    }

    /**
     * Likewise for an algorithm that carries a state. If the settings ask for a recurrent layer, its state stands beside the features that it
     * reads, so that what needs no memory is learned as quickly as without it.
     */
    public Node features(Parameters parameters, Node observations, Recurrence recurrence) {
        Node features = feedForward(parameters, observations);
        return settings.isRecurrent()
                ? features.concat(recurrence.gru(parameters.child("gru"), features, settings.recurrentWidth()))
                : features;
    }

    private Node feedForward(Parameters parameters, Node observations) {
        return RoleLayers.features(parameters, observations, task.roles(), this::ofOneRole);
    }

    private Node ofOneRole(Parameters parameters, Node observations) {
        boolean record = task.observations() instanceof RecordSpace;
        if (ownTrunk.isPresent()) {
            return ownTrunk.get()
                    .features(parameters.child("network"), record ? records().flat(observations) : observations)
                    .flatten();
        }
        Layers layers = layers(Math.sqrt(2));
        Activation activation = settings.layerNorm() ? Activation.IDENTITY : settings.activation();
        Node x = image ? convolve(parameters, observations) : observations;
        x = record ? records().summary(parameters, x) : x;
        for (int i = 0; i < settings.hidden().size(); i++) {
            x = layers.dense(parameters.child("dense" + i), x, settings.hidden().get(i), activation);
            x = layerNorm(parameters.child("dense_norm" + i), x);
        }
        return x.flatten();
    }

    /** Encoded observations as {@code [batch, width]}, to which a critic can join actions: vectors as they are, a
     * record's summary, or the features of an image or of a user's own network on records.
     */
    public Node vector(Parameters parameters, Node encoded) {
        boolean record = task.observations() instanceof RecordSpace;
        if (record && ownTrunk.isEmpty()) {
            return records().summary(parameters, encoded);
        }
        return image || record ? features(parameters, encoded) : encoded;
    }

    /**
     * A linear layer on the features, or the user's own head. Orthogonal weights start at the length {@code gain}: 1 suits values,
     * 0.01 a policy.
     */
    public Node head(Parameters parameters, Node features, int width, double gain) {
        Node outputs = task.network()
                .flatMap(Network::head)
                .flatMap(own -> own.outputs(parameters, features, width))
                .orElseGet(() -> layers(gain).dense(parameters, features, width, Activation.IDENTITY));
        if (!outputs.shape().equals(Shape.of(features.dim(0), width))) {
            throw new InvalidInputException("The head " + parameters.prefix() + " must give " + width
                    + " outputs for each row, and gives " + outputs.shape());
        }
        return outputs;
    }

    /** Whether the discrete action picks from a list, whose elements {@link #actionScores} then scores with shared weights. */
    public boolean scoresElements() {
        return task.parts().stream()
                .flatMap(actions -> actions.parts().stream())
                .anyMatch(part -> part.list() != null);
    }

    /** A head with {@code perAction} outputs for each discrete action, {@code [batch, actions * perAction]}, action by action. */
    public Node actionScores(Parameters parameters, Node encoded, Node features, int perAction, double gain) {
        return scoresElements()
                ? records()
                        .combinationScores(
                                parameters, encoded, task.parts().orElseThrow().parts(), features, perAction, gain)
                : head(parameters, features, task.actionCount() * perAction, gain);
    }

    /** New statistics for a learner to keep. They do nothing if these observations are not standardised. */
    public ObservationStatistics statistics(NetworkBackend backend) {
        if (standardizes() && task.observations() instanceof RecordSpace<?> record) {
            return new ObservationStatistics(
                    record.layout().numbers(), record.layout().lists(), backend);
        }
        return new ObservationStatistics(
                standardizes() ? task.observations().shape().size() : 0, List.of(), backend);
    }

    RecordNetwork records() {
        return new RecordNetwork(((RecordSpace<?>) task.observations()).layout(), settings, this);
    }

    /** Of an image in a record, {@code [batch, height, width, channels]}: a few features, so that it does not drown the other fields. */
    Node imageFeatures(Parameters parameters, Node images) {
        Node x = Math.min(images.dim(1), images.dim(2)) >= leastSide ? convolve(parameters, images) : images;
        return layers(Math.sqrt(2))
                .dense(
                        parameters.child("dense"),
                        x,
                        settings.hidden().isEmpty() ? 64 : settings.hidden().getFirst(),
                        settings.activation());
    }

    private Node convolve(Parameters parameters, Node images) {
        Node x = images;
        for (int i = 0; i < settings.filters().size(); i++) {
            int side = settings.kernels().get(i);
            int stride = settings.strides().get(i);
            Shape kernel = Shape.of(side, side, x.dim(-1), settings.filters().get(i));
            x = layers(Math.sqrt(2))
                    .convolution(
                            parameters.child("convolution" + i),
                            x,
                            i == 0 && centresInBias() ? CENTRE : 0,
                            new Convolution(x.shape(), kernel, stride, stride, 0, 0),
                            settings.layerNorm() ? Activation.IDENTITY : settings.activation());
            x = layerNorm(parameters.child("convolution_norm" + i), x);
        }
        return x;
    }

    /** Normalises over the last axis and activates, if the settings ask for layer norm. */
    private Node layerNorm(Parameters parameters, Node x) {
        if (!settings.layerNorm()) {
            return x;
        }
        Node rows = x.reshape(x.shape().size() / x.dim(-1), x.dim(-1));
        return Layers.layerNorm(parameters, rows, settings.activation()).reshape(x.shape());
    }

    private boolean centresPixels() {
        return image && settings.pixels() == NetworkSettings.Pixels.CENTRED;
    }

    /** A backend finds the windows that repeat only if the first convolution reads the bytes themselves. */
    private boolean centresInBias() {
        return centresPixels() && ownTrunk.isEmpty() && !settings.filters().isEmpty();
    }

    private boolean standardizes() {
        return settings.standardize() && !image && !(task.observations() instanceof Discrete);
    }

    /** Layers whose first weights are those that the settings ask for; {@code gain} is as for a {@link #head}. */
    public Layers layers(double gain) {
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
