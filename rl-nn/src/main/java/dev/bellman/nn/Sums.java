package dev.bellman.nn;

import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import java.util.ArrayList;
import java.util.List;

/** Sums that grow over several runs of one graph, and that a run of another reads and sets back to zero. */
final class Sums {
    private final String prefix;
    private final List<Update> additions = new ArrayList<>();
    private final List<Update> resets = new ArrayList<>();

    Sums(String prefix) {
        this.prefix = prefix;
    }

    /** Starts a sum of {@code part}, and states its total with the present run's part included. */
    Node totalWith(Node part) {
        Variable sum = new Variable(prefix + "/" + additions.size(), part.shape());
        Node total = sum.read().plus(part);
        additions.add(new Update.Assign(sum, total));
        resets.add(new Update.Assign(sum, total.filled(0)));
        return total;
    }

    List<Update> additions() {
        return additions;
    }

    List<Update> resets() {
        return resets;
    }
}
