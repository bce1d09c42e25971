package dev.bellman.nn;

import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.graph.Update;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Field;
import dev.bellman.api.space.RecordLayout;
import dev.bellman.api.tensor.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The heads of a record action: one for each part, given the first few choices before it. */
public final class RecordHeads {
    /** Acting runs the network once more for each part that later ones depend on. */
    private static final int MOST_CONDITIONS = 3;

    /** A whole number with no more values than this may also prefer any one of them for its own sake. */
    private static final int MOST_FREE_VALUES = 64;

    /** In steps of a whole number: the least deviation of its bell. */
    private static final double LEAST_DEVIATION = 0.25;

    private static final double GAIN = 0.01;

    private final Trunk trunk;
    private final List<ActionParts.Part> parts;
    private final double initialDeviation;
    private final int leading;

    /** {@code initialDeviation} is that of a number, in halves of its range. */
    public RecordHeads(Trunk trunk, ActionParts actions, double initialDeviation) {
        this.trunk = trunk;
        this.parts = actions.parts();
        this.initialDeviation = initialDeviation;
        leading = IntStream.range(0, parts.size() - 1)
                        .filter(i -> !parts.get(i).isReal())
                        .limit(MOST_CONDITIONS)
                        .max()
                        .orElse(-1)
                + 1;
    }

    /** The policy, from {@link Trunk#encode encoded} observations and the trunk's features of them. */
    public PolicyHead.Composite head(Parameters parameters, Node encoded, Node features) {
        Function<Node, List<PolicyHead>> given = actions -> heads(parameters, encoded, features, actions);
        Node actions = Node.input("chosen", features.dim(0), parts.size());
        return new PolicyHead.Composite(actions, given.apply(actions), given, leading);
    }

    /** Keeps the deviations of real numbers {@link ActionScale#boundLogDeviations within bounds}. */
    public List<Update> deviationBounds(Parameters parameters) {
        return parts.stream()
                .filter(ActionParts.Part::isReal)
                .<Update>map(part -> {
                    Node logs = logDeviation(parameters.child(part.name()));
                    return new Update.Assign(
                            ((Op.Read) logs.op()).variable(),
                            new ActionScale(box(part)).boundLogDeviations(logs, initialDeviation));
                })
                .toList();
    }

    /** The plain space of one part. */
    static ActionSpace<?> space(ActionParts.Part part) {
        return part.isReal() ? box(part) : new Discrete(part.count());
    }

    private List<PolicyHead> heads(Parameters parameters, Node encoded, Node features, Node actions) {
        List<PolicyHead> heads = new ArrayList<>();
        Node context = features;
        Node hidden = features;
        for (ActionParts.Part part : parts) {
            Parameters own = parameters.child(part.name());
            RecordLayout.ListLayout list = part.list();
            heads.add(
                    list == null
                            ? head(own, part, hidden)
                            : new PolicyHead.Categorical(
                                    trunk.records().scores(own, encoded, list, context, 1, GAIN, false)));
            if (heads.size() <= leading && !part.isReal()) {
                context = context.concat(choice(trunk, part, encoded, actions.slice(part.column(), part.column() + 1)));
                boolean needed =
                        parts.subList(heads.size(), parts.size()).stream().anyMatch(later -> later.list() == null);
                hidden = needed
                        ? trunk.layers(Math.sqrt(2))
                                .dense(own.child("given"), context, Math.max(16, features.dim(1)), Activation.RELU)
                        : hidden;
            }
        }
        return heads;
    }

    /** What later heads see of a choice. */
    static Node choice(Trunk trunk, ActionParts.Part part, Node encoded, Node value) {
        if (part.list() != null) {
            return trunk.records().element(encoded, part.list(), value);
        }
        return part.field() instanceof Field.Category
                ? Encodings.oneHot(value, part.count())
                : new ActionScale(box(part)).toUnits(value);
    }

    private PolicyHead head(Parameters parameters, ActionParts.Part part, Node hidden) {
        if (part.field() instanceof Field.Category) {
            return new PolicyHead.Categorical(trunk.head(parameters.child("head"), hidden, part.count(), GAIN));
        }
        int rows = hidden.dim(0);
        Node mean = trunk.head(parameters.child("head"), hidden, 1, GAIN);
        Node deviation = logDeviation(parameters).exp().repeatRows(rows);
        if (part.isReal()) {
            ActionScale scale = new ActionScale(box(part));
            return new PolicyHead.Gaussian(scale.toActions(mean), scale.toDistances(deviation));
        }
        // A bell over the values, so that what is learned of one holds for its neighbours.
        double step = 2.0 / Math.max(1, part.count() - 1);
        Node values = Encodings.constant(part.count(), i -> i * step - 1).repeatRows(rows);
        Node distances = values.minus(mean.broadcast(values.shape()))
                .dividedBy(deviation.plus(LEAST_DEVIATION * step).broadcast(values.shape()));
        Node logits = distances.square().times(-0.5);
        return new PolicyHead.Categorical(
                part.count() > MOST_FREE_VALUES
                        ? logits
                        : logits.plus(trunk.head(parameters.child("values"), hidden, part.count(), GAIN)));
    }

    private Node logDeviation(Parameters parameters) {
        return parameters.get(
                PolicyHeads.LOG_DEVIATION, Shape.of(1), Initializers.constant(StrictMath.log(initialDeviation)));
    }

    private static Box box(ActionParts.Part part) {
        return Box.of(part.low(), part.high(), 1);
    }
}
