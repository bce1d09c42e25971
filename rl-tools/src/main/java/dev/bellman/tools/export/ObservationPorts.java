package dev.bellman.tools.export;

import dev.bellman.api.graph.Node;
import dev.bellman.api.space.Field;
import dev.bellman.api.space.RecordLayout;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The inputs through which an exported file takes observations: one for a plain space, and for a record one for each field. */
final class ObservationPorts {
    private static final String NAME = "observation";

    /** An input whose element i, in each row, is element {@code source(i)} of the observation's row. */
    private record Port(String name, DataType type, Shape shape, IntUnaryOperator source) {
        Node input(int rows) {
            return Node.input(name, type, shape.prepend(rows));
        }
    }

    private final @Nullable RecordLayout layout;
    private final List<Port> ports = new ArrayList<>();

    ObservationPorts(ExportedPreprocessors preprocessors) {
        layout = preprocessors.space() instanceof RecordSpace<?> record ? record.layout() : null;
        if (layout == null) {
            ports.add(new Port(
                    NAME, preprocessors.space().type(), preprocessors.shape(1).without(0), i -> i));
            return;
        }
        layout.leaves().stream()
                .filter(leaf -> leaf.offset() < layout.numbers())
                .forEach(this::add);
        layout.lists()
                .forEach(list -> ports.add(new Port(
                        NAME + "/" + list.path() + "/length", DataType.INT, Shape.SCALAR, _ -> list.countOffset())));
        layout.leaves().stream()
                .filter(leaf -> leaf.offset() >= layout.numbers())
                .forEach(this::add);
        for (RecordLayout.ListLayout list : layout.lists()) {
            for (RecordLayout.Leaf leaf : list.element().leaves()) {
                int size = leaf.shape().size();
                ports.add(new Port(
                        NAME + "/" + leaf.path(),
                        type(leaf),
                        leaf.shape().prepend(list.max()),
                        i -> list.offset() + i / size * list.element().width() + leaf.offset() + i % size));
            }
        }
    }

    List<Node> inputs(int rows) {
        return ports.stream().map(port -> port.input(rows)).toList();
    }

    /** The observations, as their space lays them out, from those {@link #inputs}. */
    Node assemble(List<Node> inputs) {
        if (layout == null) {
            return inputs.getFirst();
        }
        int rows = inputs.getFirst().dim(0);
        Iterator<Node> next = inputs.iterator();
        Node row = join(next, layout.leaves().size() + layout.lists().size(), rows);
        for (RecordLayout.ListLayout list : layout.lists()) {
            row = row.concat(join(next, list.element().leaves().size(), rows * list.max())
                    .reshape(rows, list.end() - list.offset()));
        }
        return row;
    }

    /** What a caller would pass for these observations, by name. */
    Map<String, Tensor> values(Tensor observations) {
        if (layout == null) {
            return Map.of(NAME, observations);
        }
        Map<String, Tensor> values = new HashMap<>();
        for (Port port : ports) {
            Tensor value = Tensor.zeros(
                    port.type(), port.shape().prepend(observations.shape().dim(0)));
            for (int i = 0; i < value.shape().size(); i++) {
                float element = observations
                        .floats()[
                        i / value.rowSize() * observations.rowSize()
                                + port.source().applyAsInt(i % value.rowSize())];
                switch (port.type()) {
                    case FLOAT -> value.floats()[i] = element;
                    case INT -> value.ints()[i] = (int) element;
                    case BYTE -> value.bytes()[i] = (byte) (int) element;
                }
            }
            values.put(port.name(), value);
        }
        return values;
    }

    private void add(RecordLayout.Leaf leaf) {
        ports.add(new Port(NAME + "/" + leaf.path(), type(leaf), leaf.shape(), i -> leaf.offset() + i));
    }

    private static DataType type(RecordLayout.Leaf leaf) {
        return switch (leaf.field()) {
            case Field.Category _ -> DataType.INT;
            case Field.Image _ -> DataType.BYTE;
            default -> DataType.FLOAT;
        };
    }

    private static Node join(Iterator<Node> inputs, int count, int rows) {
        return Stream.generate(inputs::next)
                .limit(count)
                .map(input -> input.toFloat().reshape(rows, input.shape().size() / rows))
                .reduce(Node::concat)
                .orElseThrow();
    }
}
