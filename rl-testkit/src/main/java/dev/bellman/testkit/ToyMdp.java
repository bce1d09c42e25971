package dev.bellman.testkit;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.Task;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.api.env.VectorEnvironment;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;

/**
 * The smallest problem that needs delayed rewards to be learned, in any spaces. An episode starts at one of two forks or at a prize of 1. At a fork,
 * one action earns nothing and leads to the prize, and the others earn 0.4 and end the episode. That action is the fork's
 * own number. A continuous action from -1 to 1 sets the chance of taking action 1 rather than 0, so that its value has a
 * slope to follow.
 */
final class ToyMdp implements VectorEnvironment<Object, Object>, Stateful {
    /** What becomes of an episode on its way to the prize. */
    enum Way {
        OPEN,
        TRUNCATED,
        TERMINATED
    }

    static final int STATES = 4;
    static final int ACTIONS = 3;
    static final int FORKS = 2;
    private static final int PRIZE = 2;
    private static final int END = 3;

    private final Task task;
    private final Way way;
    private final Tensor looks;
    private final Rng random = new Rng(1);
    private final int[] states;

    ToyMdp(Task task, Way way) {
        this.task = task;
        this.way = way;
        looks = task.observations().batch(STATES);
        for (int state = 0; state < STATES; state++) {
            if (task.observations() instanceof Discrete) {
                looks.ints()[state] = state;
            } else {
                invent(task.observations(), state);
            }
        }
        states = new int[task.copies()];
    }

    /** The observation of each state; the forks come first. */
    Tensor looks() {
        return looks;
    }

    TransitionModel model() {
        return new TransitionModel(new double[] {1 / 3.0, 1 / 3.0, 1 / 3.0, 0}, ACTIONS, (state, action, outcomes) -> {
            if (state != END && isLegal(state, action)) {
                int next = next(state, action);
                outcomes.add(1, next, reward(state, next), terminates(next));
            }
        });
    }

    @Override
    @SuppressWarnings("unchecked") // Nothing is read through the erased type.
    public Space<Object> observationSpace() {
        return (Space<Object>) task.observations();
    }

    @Override
    @SuppressWarnings("unchecked") // Likewise.
    public ActionSpace<Object> actionSpace() {
        return (ActionSpace<Object>) task.actions();
    }

    @Override
    public boolean masked() {
        return task.masked();
    }

    /** All rows draw from one stream, which is saved with them, so the seed is not needed. */
    @Override
    public void reset(int row, long seed, StepBatch batch) {
        show(random.nextInt(END), row, batch);
    }

    @Override
    public void step(int from, int to, StepBatch batch) {
        for (int row = from; row < to; row++) {
            int next = next(states[row], choice(batch.actions(), row));
            batch.rewards()[row] = reward(states[row], next);
            batch.terminated()[row] = terminates(next);
            batch.truncated()[row] = next == PRIZE && way == Way.TRUNCATED;
            show(next, row, batch);
        }
    }

    /** Whether the policy, whose first output for {@link #looks} is given, makes for the prize at this fork. */
    boolean seeksPrize(Tensor outputs, int fork) {
        return fork == (task.actions() instanceof Discrete ? Choices.best(outputs, null, fork) : sign(outputs, fork));
    }

    @Override
    public void sync(State state) {
        state.sync("random", random);
        state.sync("states", states);
    }

    private int choice(Tensor actions, int copy) {
        if (!(task.actions() instanceof Discrete)) {
            return actions.get(copy * actions.rowSize()) > random.nextDouble(-1, 1) ? 1 : 0;
        }
        return actions.ints()[copy];
    }

    private boolean isLegal(int state, int action) {
        return !task.masked() || action != (state + 2) % ACTIONS;
    }

    private boolean terminates(int next) {
        return next == END || way == Way.TERMINATED;
    }

    private void show(int state, int row, StepBatch batch) {
        states[row] = state;
        batch.observations().setRow(row, looks, state);
        if (task.masked()) {
            batch.setMask(row, action -> isLegal(state, action));
        }
    }

    private <T> void invent(Space<T> space, int state) {
        space.write(space.sample(random), looks, state);
    }

    private static int sign(Tensor actions, int row) {
        return actions.get(row * actions.rowSize()) > 0 ? 1 : 0;
    }

    private static int next(int state, int action) {
        return state < FORKS && action == state ? PRIZE : END;
    }

    private static float reward(int state, int next) {
        if (state == PRIZE) {
            return 1;
        }
        return next == PRIZE ? 0 : 0.4f;
    }
}
