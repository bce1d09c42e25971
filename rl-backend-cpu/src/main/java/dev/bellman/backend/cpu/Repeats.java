package dev.bellman.backend.cpu;

import dev.bellman.api.graph.Convolution;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.tensor.Shape;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the convolutions of a graph whose {@link Windows} can be numbered: those of frames, and those of what such a convolution
 * gives, with or without layer norm. Networks that see the same frames share their numberings.
 */
final class Repeats {
    /** What decides where a convolution's windows lie in its images. */
    private record Placement(
            Shape pixels, int height, int width, int strideHeight, int strideWidth, int padHeight, int padWidth) {
        static Placement of(Convolution c) {
            return new Placement(
                    c.images().without(3),
                    c.weights().dim(0),
                    c.weights().dim(1),
                    c.strideHeight(),
                    c.strideWidth(),
                    c.padHeight(),
                    c.padWidth());
        }
    }

    private final Fusion fusion;
    private final Map<Node, List<Node>> users = new HashMap<>();

    /** For an images' gradient, the activation's gradient that it is part of, which says what the images are. */
    private final Map<Node, Node> absorbers = new HashMap<>();

    /** What the graph gives out or updates a variable with. */
    private final Set<Node> results = new HashSet<>();

    /** The windows that a convolution or its weights' gradient reads. */
    private final Map<Node, Windows> windows = new HashMap<>();

    /** The nodes whose pixels are equal wherever these windows are. */
    private final Map<Node, Windows> pixels = new HashMap<>();

    Repeats(Graph graph, Fusion fusion) {
        this.fusion = fusion;
        for (Node node : fusion.nodes()) {
            fusion.absorbedBy(node).ifPresent(inner -> absorbers.put(inner, node));
            fusion.operands(node)
                    .forEach(operand -> users.computeIfAbsent(operand, _ -> new ArrayList<>())
                            .add(node));
        }
        graph.outputs().forEach(node -> results.add(fusion.owner(node)));
        graph.updates().forEach(update -> update.operands().forEach(node -> results.add(fusion.owner(node))));
    }

    /** Adds the steps that number the windows of all layers after a conversion. Whatever reads those comes later in the graph. */
    void addNumbering(Program program, Node conversion, Frames frames) {
        addNumbering(program, List.of(conversion), geometry -> Windows.of(frames, geometry));
    }

    /** The windows by which a convolution or one of its gradients can be computed, once their numbering is added. */
    Optional<Windows> windows(Node node) {
        if (!(node.op() instanceof Op.ConvImageGradient(Convolution geometry))) {
            return Optional.ofNullable(windows.get(node));
        }
        Node activation = absorbers.get(node);
        if (activation == null) {
            return Optional.empty();
        }
        Node images = fusion.owner(activation.operand(0));
        Windows before = pixels.get(images);
        if (before == null || !isOnlySummed(activation, before)) {
            return Optional.empty();
        }
        return convolutions(images)
                .filter(user -> Placement.of(geometry(user)).equals(Placement.of(geometry)))
                .findFirst()
                .map(windows::get);
    }

    private void addNumbering(Program program, List<Node> images, Function<Convolution, Optional<Windows>> numbering) {
        Map<Placement, List<Node>> layers = images.stream()
                .flatMap(this::convolutions)
                .collect(Collectors.groupingBy(
                        user -> Placement.of(geometry(user)), LinkedHashMap::new, Collectors.toList()));
        for (List<Node> layer : layers.values()) {
            numbering.apply(geometry(layer.getFirst())).ifPresent(numbered -> {
                numbered.addNumbering(program);
                layer.forEach(node -> windows.put(node, numbered));
                List<Node> outputs = layer.stream()
                        .filter(node -> node.op() instanceof Op.Conv)
                        .flatMap(node -> withNorms(node, numbered))
                        .toList();
                outputs.forEach(node -> pixels.put(node, numbered));
                addNumbering(program, outputs, numbered::next);
            });
        }
    }

    private Stream<Node> withNorms(Node output, Windows numbered) {
        return Stream.concat(
                Stream.of(output),
                readers(output).filter(user -> user.op() instanceof Op.LayerNorm && user.dim(0) == numbered.size()));
    }

    private Stream<Node> convolutions(Node images) {
        return readers(images)
                .filter(user -> user.op() instanceof Op.Conv || user.op() instanceof Op.ConvWeightGradient);
    }

    /** The nodes whose first operand this is. */
    private Stream<Node> readers(Node node) {
        return users.getOrDefault(node, List.of()).stream()
                .filter(user -> fusion.owner(user.operand(0)).equals(node));
    }

    /** Whether all that counts of a gradient is its sum over each set of equal pixels, so that it may move from one to another. */
    private boolean isOnlySummed(Node gradient, Windows numbered) {
        return !results.contains(gradient)
                && users.getOrDefault(gradient, List.of()).stream().allMatch(user -> sums(user, gradient, numbered));
    }

    /** Whether a node is linear in a gradient, treats equal pixels alike, and leads to nothing but sums over all of them. */
    private boolean sums(Node user, Node gradient, Windows numbered) {
        List<Node> operands = fusion.operands(user);
        if (user.op() == Op.Binary.MULTIPLY) {
            return operands.stream().anyMatch(factor -> numbered.equals(pixels.get(factor)))
                    && isOnlySummed(user, numbered);
        }
        if (operands.indexOf(gradient) != operands.size() - 1) {
            return false;
        }
        boolean alike = numbered.equals(pixels.get(operands.getFirst()));
        return switch (user.op()) {
            case Op.Sum(int axis) -> axis == 0 && user.operand(0).dim(0) == numbered.size();
            case Op.LayerNormGradient _ -> alike && user.dim(0) == numbered.size() && isOnlySummed(user, numbered);
            case Op.ActivationGradient _
            when fusion.absorbedBy(user).isEmpty() -> alike && isOnlySummed(user, numbered);
            case Op.ActivationGradient _, Op.ConvWeightGradient _ ->
                windows(fusion.absorbedBy(user).orElse(user)).equals(Optional.of(numbered));
            default -> false;
        };
    }

    private static Convolution geometry(Node node) {
        return node.op() instanceof Op.Conv conv ? conv.geometry() : ((Op.ConvWeightGradient) node.op()).geometry();
    }
}
