package dev.bellman.nn;

import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.graph.Node;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.tensor.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The distribution of a record action: the product of its parts' distributions, each given the parts before it. */
final class CompositeDistribution implements DistributionGraph {
    private final PolicyHead.Composite head;
    private final List<PolicyHead> heads;
    private final List<ActionParts.Part> parts;
    private final @Nullable Node masks;
    private final List<Distribution> distributions;

    CompositeDistribution(
            PolicyHead.Composite head, List<PolicyHead> heads, ActionParts actions, @Nullable Node masks) {
        this.head = head;
        this.heads = heads;
        this.parts = actions.parts();
        this.masks = masks == null ? null : masks.toFloat();
        distributions = IntStream.range(0, parts.size())
                .mapToObj(i -> distribution(i, heads.get(i)))
                .toList();
    }

    Distribution part(int index) {
        return distributions.get(index);
    }

    /** The columns of a part's head. */
    int width(int index) {
        return heads.get(index).outputs().getFirst().dim(1);
    }

    @Override
    public Node logProbability(Node actions) {
        return IntStream.range(0, parts.size())
                .mapToObj(i -> {
                    ActionParts.Part part = parts.get(i);
                    Node value = actions.slice(part.column(), part.column() + 1);
                    return part(i).logProbability(
                                    part.isReal() ? value : Encodings.toInt(value.minus(part.low()), width(i)));
                })
                .reduce(Node::plus)
                .orElseThrow();
    }

    @Override
    public Node entropy() {
        return sum(part -> Optional.of(part.entropy())).orElseThrow();
    }

    @Override
    public Optional<Node> logBarrier() {
        return sum(Distribution::logBarrier);
    }

    @Override
    public Optional<Node> excess() {
        return sum(Distribution::excess);
    }

    /** The action is a whole row, and each part's other outputs are named {@code OUTPUT/PART}. */
    @Override
    public SequencedMap<String, Node> exported() {
        int rows = head.actions().dim(0);
        List<Node> columns =
                new ArrayList<>(Collections.nCopies(parts.size(), Node.scalar(0).broadcast(Shape.of(rows, 1))));
        SequencedMap<String, Node> outputs = new LinkedHashMap<>();
        List<PolicyHead> given = List.of();
        for (int i = 0; i < parts.size(); i++) {
            ActionParts.Part part = parts.get(i);
            given = i <= head.leading() ? head.given().apply(RecordNetwork.joined(columns)) : given;
            SequencedMap<String, Node> own = distribution(i, given.get(i)).exported();
            Node value = own.pollFirstEntry().getValue();
            columns.set(
                    part.column(),
                    part.isReal() ? value : value.toFloat().plus(part.low()).reshape(rows, 1));
            own.forEach((name, node) -> outputs.put(name + "/" + part.name(), node));
        }
        outputs.putFirst("action", RecordNetwork.joined(columns));
        return outputs;
    }

    private Distribution distribution(int index, PolicyHead own) {
        ActionParts.Part part = parts.get(index);
        Node legal = masks == null || part.isReal()
                ? null
                : masks.slice(
                        part.maskOffset(),
                        part.maskOffset() + own.outputs().getFirst().dim(1));
        return Distribution.of(own, RecordHeads.space(part), legal);
    }

    private Optional<Node> sum(Function<Distribution, Optional<Node>> term) {
        return distributions.stream().flatMap(part -> term.apply(part).stream()).reduce(Node::plus);
    }
}
