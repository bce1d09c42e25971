package dev.bellman.nn;

import dev.bellman.api.graph.Node;
import dev.bellman.api.space.Box;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.stream.IntStream;

/**
 * Lets a network see each continuous action's range as -1 to 1, so that it learns alike whatever the units. An action
 * without two bounds keeps its own units. All nodes are {@code [batch, actions]}.
 */
public final class ActionScale {
    private final Node centres;
    private final Node reaches;
    private final Node limits;

    public ActionScale(Box box) {
        Tensor centre = Tensor.zeros(DataType.FLOAT, Shape.of(box.shape().size()));
        Tensor reach = centre.copy();
        Tensor limit = centre.copy();
        for (int i = 0; i < box.shape().size(); i++) {
            double half = ((double) box.high(i) - box.low(i)) / 2;
            boolean bounded = half > 0 && isBounded(box, i);
            centre.floats()[i] = (float) (bounded ? box.low(i) + half : Math.clamp(0, box.low(i), box.high(i)));
            reach.floats()[i] = bounded ? (float) half : 1;
            limit.floats()[i] = bounded ? 1 : Float.MAX_VALUE;
        }
        centres = Node.constant(centre);
        reaches = Node.constant(reach);
        limits = Node.constant(limit);
    }

    /** Whether every action has two bounds. */
    public static boolean isBounded(Box box) {
        return IntStream.range(0, box.shape().size()).allMatch(i -> isBounded(box, i));
    }

    /** The largest float is a common way to write "no bound". */
    private static boolean isBounded(Box box, int element) {
        return (double) box.high(element) - box.low(element) < Float.MAX_VALUE / 2;
    }

    /** From the network's units to the action's own. */
    public Node toActions(Node units) {
        return toDistances(units).plus(centres.repeatRows(units.dim(0)));
    }

    /** Likewise for a difference between actions, such as a deviation. */
    public Node toDistances(Node units) {
        return units.times(reaches.repeatRows(units.dim(0)));
    }

    /** From the action's own units to the network's. */
    public Node toUnits(Node actions) {
        int rows = actions.dim(0);
        return actions.flatten().minus(centres.repeatRows(rows)).dividedBy(reaches.repeatRows(rows));
    }

    /**
     * The logarithms {@code [actions]} of deviations in the network's units, kept where they can still matter: from 1e-5 to
     * a bounded action's whole range, or to 1e6 for an unbounded one, and in any case up to {@code initial}.
     */
    public Node boundLogDeviations(Node logs, double initial) {
        Node highest = limits.min(5e5).times(2).max(initial).log();
        return logs.min(highest).max(StrictMath.log(Math.min(1e-5, initial)));
    }

    /** How far each action lies outside its range, in the network's units: 0 inside it, or without two bounds. */
    public Node excess(Node actions) {
        return toUnits(actions).abs().minus(limits.repeatRows(actions.dim(0))).max(0);
    }
}
