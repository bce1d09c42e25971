package dev.bellman.pipeline;

import dev.bellman.api.Rng;
import dev.bellman.api.Stateful;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.env.VectorEnvironment;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;

/** CartPole with all its copies in one array, stepped in shards of 3. It may save its rows, or leave them to be replayed. */
final class BatchedCartPole implements VectorEnvironment<float[], Integer> {
    private final double[][] states;
    private final boolean saves;

    BatchedCartPole(int rows, boolean saves) {
        this.states = new double[rows][4];
        this.saves = saves;
    }

    @Override
    public Space<float[]> observationSpace() {
        return Box.unbounded(4);
    }

    @Override
    public ActionSpace<Integer> actionSpace() {
        return new Discrete(2);
    }

    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(500);
    }

    @Override
    public int shardRows() {
        return 3;
    }

    @Override
    public Optional<Stateful> state(int row) {
        return saves ? Optional.of(state -> state.sync("state", states[row])) : Optional.empty();
    }

    @Override
    public void reset(int row, long seed, StepBatch batch) {
        Rng random = new Rng(seed);
        Arrays.setAll(states[row], _ -> random.nextDouble(-0.05, 0.05));
        show(row, batch);
    }

    @Override
    public void step(int from, int to, StepBatch batch) {
        for (int row = from; row < to; row++) {
            if (batch.active()[row]) {
                double[] state = states[row];
                push(state, batch.actions().ints()[row] == 1 ? 10 : -10);
                batch.rewards()[row] = 1;
                batch.terminated()[row] = Math.abs(state[0]) > 2.4 || Math.abs(state[2]) > 24 * Math.PI / 360;
                show(row, batch);
            }
        }
    }

    private static void push(double[] state, double force) {
        double cos = StrictMath.cos(state[2]);
        double sin = StrictMath.sin(state[2]);
        double push = (force + 0.05 * (state[3] * state[3]) * sin) / 1.1;
        double angular = (9.8 * sin - cos * push) / (0.5 * (4.0 / 3 - 0.1 * (cos * cos) / 1.1));
        state[0] += 0.02 * state[1];
        state[1] += 0.02 * (push - 0.05 * angular * cos / 1.1);
        state[2] += 0.02 * state[3];
        state[3] += 0.02 * angular;
    }

    private void show(int row, StepBatch batch) {
        for (int i = 0; i < 4; i++) {
            batch.observations().floats()[4 * row + i] = (float) states[row][i];
        }
    }
}
