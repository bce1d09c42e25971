package dev.bellman.nn;

import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The rules of learning action values. Values are {@code [batch, actions]}; give illegal ones as {@link Node#masked}. */
public final class ValueLearning {
    private ValueLearning() {}

    /** {@code reward + discount * next value}, all {@code [batch]}, as a target that passes no gradient. */
    public static Node target(Node rewards, Node discounts, Node nextValues) {
        return rewards.plus(discounts.times(nextValues)).stopGradient();
    }

    /** Q-learning's target (Watkins, 1989): the best next action's value. */
    public static Node qTarget(Node rewards, Node discounts, Node nextValues) {
        return target(rewards, discounts, nextValues.rowMax());
    }

    /** Double Q-learning's target (van Hasselt et al., 2016): one estimate picks the next action, and another values it. */
    public static Node doubleQTarget(Node rewards, Node discounts, Node nextValues, Node selector) {
        return target(rewards, discounts, nextValues.pick(selector.argMax()));
    }

    /**
     * Action values from a state's value {@code [batch, 1]} and advantages whose mean is taken out (Wang et al., 2016). Likewise
     * for each of n quantiles, from {@code [batch, n]} and {@code [batch, actions, n]}.
     */
    public static Node dueling(Node stateValues, Node advantages) {
        return plusStateValues(
                stateValues.reshape(advantages.shape().without(1)).minus(advantages.mean(1)), advantages);
    }

    /** Likewise with the mean left in, for where it would depend on the padding of a list. */
    public static Node plusStateValues(Node stateValues, Node advantages) {
        return advantages.plus(
                stateValues.reshape(advantages.shape().with(1, 1)).broadcast(advantages.shape()));
    }

    /** Moves each variable of {@code target} the share {@code mix} of the way to its counterpart in {@code online}; 1 copies. */
    public static Graph follow(Parameters target, Parameters online, double mix) {
        List<Variable> followers = byName(target);
        List<Variable> leaders = byName(online);
        if (followers.size() != leaders.size()) {
            throw new IllegalArgumentException("State the same network under both parameters first");
        }
        List<Update> updates = new ArrayList<>();
        for (int i = 0; i < leaders.size(); i++) {
            Variable follower = followers.get(i);
            Node leader = leaders.get(i).read();
            updates.add(new Update.Assign(
                    follower, mix == 1 ? leader : follower.read().times(1 - mix).plus(leader.times(mix))));
        }
        return new Graph(List.of(), updates);
    }

    /** Variables are paired by name, so the two networks may have been stated in different orders. */
    private static List<Variable> byName(Parameters parameters) {
        return parameters.variables().stream()
                .sorted(Comparator.comparing(Variable::name))
                .toList();
    }
}
