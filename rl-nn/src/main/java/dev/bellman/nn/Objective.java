package dev.bellman.nn;

import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What an {@link Optimizer} minimises, and what else it computes on the way.
 *
 * @param loss a scalar
 * @param variables the weights to change; all others are held fixed
 * @param metrics scalars for {@link Optimizer#metrics}, by TensorBoard tag
 * @param outputs nodes for {@link Optimizer#result}
 * @param assignments what else each step changes
 */
public record Objective(
        Node loss,
        List<Variable> variables,
        Map<String, Node> metrics,
        List<Node> outputs,
        List<Update.Assign> assignments) {
    public Objective {
        if (variables.isEmpty()) {
            throw new IllegalArgumentException("There is no variable to train; state the network before the objective");
        }
        variables = List.copyOf(variables);
        metrics = Collections.unmodifiableMap(new TreeMap<>(metrics));
        outputs = List.copyOf(outputs);
        assignments = List.copyOf(assignments);
    }

    /** Minimises {@code loss} over every variable declared in {@code parameters} so far. */
    public static Objective minimize(Node loss, Parameters... parameters) {
        List<Variable> variables =
                Stream.of(parameters).flatMap(part -> part.variables().stream()).toList();
        return new Objective(loss, variables, Map.of("train/loss", loss), List.of(), List.of());
    }

    /** This objective with one more scalar to plot. */
    public Objective reporting(String tag, Node scalar) {
        Map<String, Node> more = new TreeMap<>(metrics);
        more.put(tag, scalar);
        return new Objective(loss, variables, more, outputs, assignments);
    }

    /** This objective with one more node to read after a step, such as each row's error. */
    public Objective returning(Node output) {
        return new Objective(loss, variables, metrics, appended(outputs, output), assignments);
    }

    /** This objective with a variable that each step sets to {@code value}, and that the optimizer leaves alone. */
    public Objective assigning(Variable variable, Node value) {
        List<Variable> others =
                variables.stream().filter(other -> !other.equals(variable)).toList();
        return new Objective(loss, others, metrics, outputs, appended(assignments, new Update.Assign(variable, value)));
    }

    private static <T> List<T> appended(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
