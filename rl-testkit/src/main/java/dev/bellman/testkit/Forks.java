package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import org.jspecify.annotations.Nullable;

/**
 * The least problem that takes foresight, in any spaces. An episode starts at one of two forks or at a prize of 1. At a fork,
 * one action earns nothing and leads to the prize, and the others earn 0.4 and end the episode. That action is the fork's
 * own number. A continuous action from -1 to 1 sets the chance of taking action 1 rather than 0, so that its value has a
 * slope to follow.
 */
final class Forks implements Stateful {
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

    Forks(Task task, Way way) {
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

    /** Writes what each copy sees now. */
    void show(Transitions step) {
        for (int copy = 0; copy < states.length; copy++) {
            show(states[copy], copy, step.observations(), step.masks());
        }
    }

    /** Writes what the step's actions lead to, and moves on. */
    void advance(Transitions step) {
        for (int copy = 0; copy < states.length; copy++) {
            int next = next(states[copy], choice(step.actions(), copy));
            step.rewards()[copy] = reward(states[copy], next);
            step.terminated()[copy] = terminates(next);
            step.truncated()[copy] = next == PRIZE && way == Way.TRUNCATED;
            show(next, copy, step.nextObservations(), step.nextMasks());
            states[copy] = step.ended(copy) ? random.nextInt(END) : next;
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
        int action = actions.ints()[copy];
        assertThat(action >= 0 && action < ACTIONS && isLegal(states[copy], action))
                .withFailMessage(
                        "act chose the action %d, which is not legal; Choices picks among the legal ones", action)
                .isTrue();
        return action;
    }

    private boolean isLegal(int state, int action) {
        return !task.masked() || action != (state + 2) % ACTIONS;
    }

    private boolean terminates(int next) {
        return next == END || way == Way.TERMINATED;
    }

    private void show(int state, int copy, Tensor observations, @Nullable Tensor masks) {
        observations.setRow(copy, looks, state);
        for (int action = 0; masks != null && action < ACTIONS; action++) {
            masks.bytes()[copy * ACTIONS + action] = (byte) (isLegal(state, action) ? 1 : 0);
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
