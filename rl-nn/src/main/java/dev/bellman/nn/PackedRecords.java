package dev.bellman.nn;

import dev.bellman.api.graph.Node;
import dev.bellman.api.space.RecordLayout;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The buffers from which a graph of one size reads a batch of records, with the elements of each list packed together. */
final class PackedRecords {
    /** The room for one list: its elements over the whole batch, and those of one row. */
    record Room(int elements, int slots) {}

    private record Buffers(
            RecordLayout.ListLayout list,
            Tensor values,
            Tensor positions,
            Tensor owners,
            Tensor targets,
            Tensor slots) {}

    private final RecordLayout layout;
    private final Tensor fixed;
    private final List<Buffers> lists = new ArrayList<>();
    private final Node rows;

    PackedRecords(RecordLayout layout, int batch, List<Room> rooms, String name, Inputs inputs) {
        this.layout = layout;
        fixed = Tensor.zeros(DataType.FLOAT, Shape.of(batch, layout.fixedWidth()));
        Node fixedInput = inputs.of(name, fixed);
        List<ListNodes> nodes = new ArrayList<>();
        for (int i = 0; i < rooms.size(); i++) {
            RecordLayout.ListLayout list = layout.lists().get(i);
            int elements = rooms.get(i).elements();
            Buffers buffers = new Buffers(
                    list,
                    Tensor.zeros(
                            DataType.FLOAT, Shape.of(elements, list.element().width())),
                    Tensor.zeros(DataType.FLOAT, Shape.of(elements, 1)),
                    Tensor.zeros(DataType.INT, Shape.of(elements)),
                    Tensor.zeros(DataType.INT, Shape.of(elements)),
                    Tensor.zeros(DataType.INT, Shape.of(batch * rooms.get(i).slots())));
            lists.add(buffers);
            String prefix = name + "_" + i;
            nodes.add(new ListNodes.Packed(
                    inputs.of(prefix + "_values", buffers.values()),
                    fixedInput.slice(list.countOffset(), list.countOffset() + 1).reshape(batch),
                    inputs.of(prefix + "_positions", buffers.positions()),
                    inputs.of(prefix + "_owners", buffers.owners()),
                    inputs.of(prefix + "_targets", buffers.targets()),
                    inputs.of(prefix + "_slots", buffers.slots())));
        }
        rows = new RecordNodes(fixedInput, nodes).asRows(layout);
    }

    /** The batch as its space lays it out. */
    Node rows() {
        return rows;
    }

    /** Copies these rows of {@code source}, whose lists fit. */
    void fill(Tensor source, int[] sourceRows) {
        float[] from = source.floats();
        for (int row = 0; row < sourceRows.length; row++) {
            System.arraycopy(
                    from,
                    sourceRows[row] * layout.width(),
                    fixed.floats(),
                    row * layout.fixedWidth(),
                    layout.fixedWidth());
        }
        for (Buffers buffers : lists) {
            fill(buffers, from, sourceRows);
        }
    }

    private void fill(Buffers buffers, float[] from, int[] sourceRows) {
        int width = buffers.list().element().width();
        int[] slots = buffers.slots().ints();
        int slotsInRow = slots.length / sourceRows.length;
        int[] owners = buffers.owners().ints();
        int used = 0;
        Arrays.fill(slots, 0);
        for (int row = 0; row < sourceRows.length; row++) {
            int start = sourceRows[row] * layout.width();
            int length = (int) from[start + buffers.list().countOffset()];
            System.arraycopy(
                    from, start + buffers.list().offset(), buffers.values().floats(), used * width, length * width);
            for (int position = 0; position < length; position++, used++) {
                buffers.positions().floats()[used] = position;
                owners[used] = row;
                slots[row * slotsInRow + position] = used;
            }
        }
        System.arraycopy(owners, 0, buffers.targets().ints(), 0, used);
        Arrays.fill(buffers.targets().ints(), used, owners.length, sourceRows.length);
        Arrays.fill(owners, used, owners.length, sourceRows.length - 1);
        Arrays.fill(buffers.positions().floats(), used, owners.length, 0);
        Arrays.fill(buffers.values().floats(), used * width, owners.length * width, 0);
    }
}
