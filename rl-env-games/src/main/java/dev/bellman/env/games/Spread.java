package dev.bellman.env.games;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.game.Game;
import dev.bellman.api.game.Opponent;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import java.awt.image.BufferedImage;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * A cooperative task after the particle world of Lowe et al. (2017), on a grid: the agents move at once, and must cover as many
 * targets. Each turn costs all of them the distance from every target to its nearest agent, until all targets are covered.
 *
 * <p>An agent stays, or moves left, right, up or down. It sees where the targets and the others are from itself, the nearest first;
 * which of the others have a lower number, so that ties can be broken; and the distance between each agent and each target. The whole
 * state adds where on the grid it stands.
 */
public final class Spread implements Game<float[], Integer>, Rendered {
    /** A cell, or the way from one to another. */
    record Point(int x, int y) {
        Point to(Point other) {
            return new Point(other.x - x, other.y - y);
        }

        int distance(Point other) {
            return Math.abs(other.x - x) + Math.abs(other.y - y);
        }
    }

    static final List<Point> MOVES =
            List.of(new Point(0, 0), new Point(-1, 0), new Point(1, 0), new Point(0, -1), new Point(0, 1));

    private final int side;
    private final Point[] positions;
    private final Point[] targets;

    public Spread(int agents, int side) {
        this.side = side;
        positions = new Point[agents];
        targets = new Point[agents];
    }

    @Override
    public int agents() {
        return positions.length;
    }

    @Override
    public int team(int agent) {
        return 0;
    }

    @Override
    public Box observationSpace() {
        return Box.of(-side, 2 * side, seenNumbers());
    }

    @Override
    public Optional<Box> stateSpace() {
        return Optional.of(Box.of(-side, 2 * side, seenNumbers() + 2));
    }

    @Override
    public Discrete actionSpace() {
        return new Discrete(MOVES.size());
    }

    @Override
    public boolean hasHiddenInformation() {
        return false;
    }

    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(3 * side);
    }

    @Override
    public void reset(long seed) {
        int[] cells = IntStream.range(0, side * side).toArray();
        new Rng(seed).shuffle(cells);
        Arrays.setAll(positions, i -> new Point(cells[2 * i] % side, cells[2 * i] / side));
        Arrays.setAll(targets, i -> new Point(cells[2 * i + 1] % side, cells[2 * i + 1] / side));
    }

    @Override
    public boolean isActing(int agent) {
        return true;
    }

    @Override
    public float[] observe(int agent) {
        return Arrays.copyOf(state(agent), seenNumbers());
    }

    @Override
    public float[] state(int agent) {
        Point own = positions[agent];
        int[] goals = nearestFirst(own, targets, -1);
        int[] others = nearestFirst(own, positions, agent);
        FloatBuffer state = FloatBuffer.allocate(seenNumbers() + 2);
        for (int goal : goals) {
            state.put(targets[goal].x() - own.x())
                    .put(targets[goal].y() - own.y())
                    .put(own.distance(targets[goal]));
        }
        for (int other : others) {
            state.put(positions[other].x() - own.x())
                    .put(positions[other].y() - own.y())
                    .put(other < agent ? 1 : 0);
            for (int goal : goals) {
                state.put(positions[other].distance(targets[goal]));
            }
        }
        return state.put(own.x()).put(own.y()).array();
    }

    @Override
    public void step(List<Integer> actions, double[] rewards) {
        Arrays.setAll(positions, agent -> moved(positions[agent], MOVES.get(actions.get(agent))));
        Arrays.fill(rewards, -distanceLeft());
    }

    @Override
    public boolean isOver() {
        return distanceLeft() == 0;
    }

    @Override
    public Map<String, Opponent<Integer>> opponents() {
        return Map.of("assignment", (agent, _) -> AssignmentRule.move(positions, targets, agent));
    }

    @Override
    public BufferedImage render() {
        return Boards.draw(
                side,
                side,
                (y, x) -> (Arrays.asList(positions).contains(new Point(x, y)) ? Boards.FIRST : 0)
                        + (Arrays.asList(targets).contains(new Point(x, y)) ? Boards.SECOND : 0));
    }

    @Override
    public int stepsPerSecond() {
        return 2;
    }

    private int seenNumbers() {
        return 3 * agents() + (agents() - 1) * (3 + agents());
    }

    private int distanceLeft() {
        int total = 0;
        for (Point target : targets) {
            int nearest = Integer.MAX_VALUE;
            for (Point position : positions) {
                nearest = Math.min(nearest, position.distance(target));
            }
            total += nearest;
        }
        return total;
    }

    private Point moved(Point from, Point move) {
        return new Point(
                Math.clamp((long) from.x() + move.x(), 0, side - 1),
                Math.clamp((long) from.y() + move.y(), 0, side - 1));
    }

    /** The indexes of the points, but for {@code skipped}. */
    private static int[] nearestFirst(Point own, Point[] points, int skipped) {
        int[] order = new int[skipped < 0 ? points.length : points.length - 1];
        Arrays.setAll(order, i -> skipped < 0 || i < skipped ? i : i + 1);
        Arrays.setAll(order, i -> own.distance(points[order[i]]) * points.length + order[i]);
        Arrays.sort(order);
        Arrays.setAll(order, i -> order[i] % points.length);
        return order;
    }
}
