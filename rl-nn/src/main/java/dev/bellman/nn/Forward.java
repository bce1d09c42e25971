package dev.bellman.nn;

import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Tensor;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A compiled forward pass with one input and one output, as an agent needs in order to act. */
public final class Forward {
    private record Compiled(Routine routine, Node output) {}

    private final Function<Tensor, Compiled> load;

    /** Compiles what {@code network} states for {@code input}, whose shape fixes the size of a batch. */
    public Forward(NetworkBackend backend, Node input, UnaryOperator<Node> network) {
        Node output = network.apply(input);
        Compiled compiled = new Compiled(backend.compile(Graph.of(output)), output);
        load = batch -> {
            compiled.routine().bind(input, batch);
            return compiled;
        };
    }

    /** Likewise for the observations of a task's copies, in the {@link SizedGraphs size} that each batch needs. */
    public Forward(NetworkBackend backend, Task task, UnaryOperator<Node> network) {
        this(backend, task, null, (observations, _) -> network.apply(observations));
    }

    /** Likewise for a network that may be recurrent. It starts from what {@code states} holds at each call, and leaves that as it is. */
    public Forward(
            NetworkBackend backend, Task task, @Nullable Tensor states, BiFunction<Node, Recurrence, Node> network) {
        load = SizedGraphs.of(task.observations(), task.copies(), (observations, inputs) -> {
            Node output = network.apply(
                    observations,
                    Recurrence.from(states == null ? null : inputs.of(PolicyHead.Recurrent.STATE, states)));
            return new Compiled(inputs.compile(backend, Graph.of(output)), output);
        })::load;
    }

    /** The output with the variables as they are now. The next call overwrites it. */
    public Tensor apply(Tensor batch) {
        Compiled compiled = load.apply(batch);
        compiled.routine().run();
        return compiled.routine().result(compiled.output());
    }
}
