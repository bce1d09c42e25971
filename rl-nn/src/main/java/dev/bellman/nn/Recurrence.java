package dev.bellman.nn;

import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Threads a state through the recurrent layers of one statement of a network, for one step of each row or for whole sequences. Each
 * layer takes the next columns of the state, so one of these serves one statement. For a network without such layers it does nothing.
 */
public final class Recurrence {
    private final @Nullable Node states;
    private final @Nullable Node continues;
    private final int steps;
    private final List<Node> outputs = new ArrayList<>();

    private Recurrence(@Nullable Node states, @Nullable Node continues, int steps) {
        this.states = states;
        this.continues = continues;
        this.steps = steps;
    }

    /** One step of each row, from a new input for the state. Its {@code width} is that of all layers, and may be 0. */
    public static Recurrence step(int rows, int width) {
        return from(width == 0 ? null : Node.input(PolicyHead.Recurrent.STATE, rows, width));
    }

    static Recurrence from(@Nullable Node states) {
        return new Recurrence(states, null, 1);
    }

    /**
     * Rows that are sequences of {@code steps}, one after another. Where {@code continues} is not 0, a row starts from the state that the
     * row before it leads to. The others, and the first of each sequence, start from their own row of {@code states}.
     */
    public static Recurrence sequences(Node states, Node continues, int steps) {
        return new Recurrence(states, continues, steps);
    }

    /** {@code head} with the state of the layers that it was stated through, if there were any. */
    public PolicyHead wrap(PolicyHead head) {
        return states == null ? head : new PolicyHead.Recurrent(head, states, Node.sideBySide(outputs));
    }

    /** The state {@code [rows, width]} of a new GRU after each row of {@code inputs}. */
    Node gru(Parameters parameters, Node inputs, int width) {
        int rows = inputs.dim(0);
        int sequences = rows / steps;
        Gru gru = new Gru(parameters, inputs, width, sequences);
        Node stored = Objects.requireNonNull(states, "A recurrent layer needs a state");
        int first = outputs.stream().mapToInt(output -> output.dim(1)).sum();
        int stride = stored.dim(1);
        Node starts = stored.reshape(sequences, steps * stride);
        IntFunction<Node> start =
                t -> starts.dim(1) == width ? starts : starts.slice(t * stride + first, t * stride + first + width);
        List<Node> after = new ArrayList<>(List.of(gru.step(0, start.apply(0))));
        if (continues != null) {
            Node carried = continues.repeatColumns(width).reshape(sequences, steps * width);
            for (int t = 1; t < steps; t++) {
                after.add(
                        gru.step(t, carried.slice(t * width, (t + 1) * width).select(after.getLast(), start.apply(t))));
            }
        }
        outputs.add(Node.sideBySide(after).reshape(rows, width));
        return outputs.getLast();
    }
}
