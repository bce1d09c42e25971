package dev.bellman.env.frozenlake;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.GridWorld;
import dev.bellman.api.env.Modelled;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.env.Step;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.api.space.Discrete;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * Gymnasium's FrozenLake, on any map. An observation is the index of a cell, and the actions aim left, down, right and up.
 * A goal ends the episode and earns 1; a hole ends it with nothing.
 */
public final class FrozenLake implements Environment<Integer, Integer>, Modelled, GridWorld, Rendered {
    private static final List<Direction> DIRECTIONS = List.of(Direction.values());
    private static final Discrete ACTIONS = new Discrete(DIRECTIONS.size());

    private final Lake lake;
    private final boolean slippery;
    private final int[] starts;
    private Rng random = new Rng(0);
    private int position;

    /** Throws {@link dev.bellman.api.InvalidInputException} if the map cannot be read. */
    public FrozenLake(FrozenLakeSettings settings) {
        lake = Maps.read(settings.map());
        slippery = settings.slippery();
        starts = lake.starts();
    }

    @Override
    public Discrete observationSpace() {
        return new Discrete(lake.size());
    }

    @Override
    public Discrete actionSpace() {
        return ACTIONS;
    }

    /** Gymnasium's 100 and 200 steps on its two maps, and as generous on a larger map or a maze. */
    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(Math.max(25 * Math.max(4, Math.max(rows(), columns())), 12 * lake.distance()));
    }

    @Override
    public OptionalDouble passMark() {
        if (lake.equals(Lake.SMALL)) {
            return OptionalDouble.of(0.70);
        }
        return lake.equals(Lake.LARGE) ? OptionalDouble.of(0.85) : OptionalDouble.empty();
    }

    @Override
    public Integer reset(long seed) {
        random = new Rng(seed);
        position = starts[random.nextInt(starts.length)];
        return position;
    }

    @Override
    public Step<Integer> step(Integer action) {
        position = move(position, action, slippery ? random.nextInt(3) - 1 : 0);
        return new Step<>(position, reward(position), lake.endsEpisode(position));
    }

    @Override
    public TransitionModel model() {
        double[] start = new double[lake.size()];
        for (int index : starts) {
            start[index] = 1.0 / starts.length;
        }
        int widestSlip = slippery ? 1 : 0;
        return new TransitionModel(start, ACTIONS.count(), (state, action, outcomes) -> {
            if (lake.endsEpisode(state)) {
                outcomes.add(1, state, 0, true);
                return;
            }
            for (int slip = -widestSlip; slip <= widestSlip; slip++) {
                int next = move(state, action, slip);
                outcomes.add(1.0 / (2 * widestSlip + 1), next, reward(next), lake.endsEpisode(next));
            }
        });
    }

    /** Where an action leads if it slips by this many quarter turns. */
    private int move(int from, int action, int slip) {
        return lake.neighbour(from, (action + slip) & 3);
    }

    private double reward(int arrival) {
        return lake.isGoal(arrival) ? 1 : 0;
    }

    @Override
    public int rows() {
        return lake.rows();
    }

    @Override
    public int columns() {
        return lake.columns();
    }

    @Override
    public Cell cell(int index) {
        return lake.cell(index);
    }

    @Override
    public Direction direction(int action) {
        return DIRECTIONS.get(action);
    }

    @Override
    public BufferedImage render() {
        return LakePicture.draw(lake, position);
    }

    @Override
    public int stepsPerSecond() {
        return 6;
    }
}
