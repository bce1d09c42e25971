package dev.bellman.env.games;

/**
 * Gives each agent of {@link Spread} a target of its own, so that the sum of the distances is least, and among equals the sum of their
 * squares. It does so again at every turn, and moves each agent along the longer side of its way.
 */
final class AssignmentRule {
    /** More than any sum of squares. */
    private static final long DISTANCE_WEIGHT = 1 << 20;

    private AssignmentRule() {}

    static int move(Spread.Point[] positions, Spread.Point[] targets, int agent) {
        int taken = 0;
        int target = 0;
        for (int member = 0; member <= agent; member++) {
            target = best(positions, targets, member, taken).target();
            taken |= 1 << target;
        }
        Spread.Point way = positions[agent].to(targets[target]);
        return Spread.MOVES.indexOf(
                Math.abs(way.x()) >= Math.abs(way.y())
                        ? new Spread.Point(Integer.signum(way.x()), 0)
                        : new Spread.Point(0, Integer.signum(way.y())));
    }

    private record Choice(int target, long cost) {}

    /** The agent's target in the cheapest assignment of it and the later ones to the targets that are not taken. */
    private static Choice best(Spread.Point[] positions, Spread.Point[] targets, int agent, int taken) {
        Choice best = new Choice(-1, agent == positions.length ? 0 : Long.MAX_VALUE);
        for (int target = 0; target < targets.length; target++) {
            if (((taken >> target) & 1) == 0) {
                long distance = positions[agent].distance(targets[target]);
                long cost = distance * (DISTANCE_WEIGHT + distance)
                        + best(positions, targets, agent + 1, taken | (1 << target))
                                .cost();
                best = cost < best.cost() ? new Choice(target, cost) : best;
            }
        }
        return best;
    }
}
