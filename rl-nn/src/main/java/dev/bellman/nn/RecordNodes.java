package dev.bellman.nn;

import dev.bellman.api.graph.Node;
import dev.bellman.api.space.RecordLayout;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** A batch of records in a graph: the fields that every row has, {@code [batch, fixed width]}, and the lists. */
record RecordNodes(Node fixed, List<ListNodes> lists) {
    /** The packed form of each node that {@link #asRows} made. A network that finds it here never computes the padding. */
    private static final Map<Node, RecordNodes> PACKED = Collections.synchronizedMap(new WeakHashMap<>());

    /** Takes apart rows that lie as {@code layout} says. */
    static RecordNodes of(Node rows, RecordLayout layout) {
        RecordNodes packed = PACKED.get(rows);
        if (packed != null) {
            return packed;
        }
        return new RecordNodes(
                layout.lists().isEmpty() ? rows : rows.slice(0, layout.fixedWidth()),
                layout.lists().stream()
                        .<ListNodes>map(list -> ListNodes.Padded.of(rows, list))
                        .toList());
    }

    /** The same records as the padded rows that any algorithm or network can read. */
    Node asRows(RecordLayout layout) {
        Node rows = fixed;
        for (int i = 0; i < lists.size(); i++) {
            rows = rows.concat(lists.get(i)
                    .padded(lists.get(i).values(), layout.lists().get(i).max()));
        }
        PACKED.put(rows, this);
        return rows;
    }
}
