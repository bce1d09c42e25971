package dev.bellman.api.env;

import dev.bellman.api.BellmanException;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The known dynamics of a finite environment, stored sparsely: memory and the cost of a sweep grow with the number of
 * outcomes. An action without outcomes is illegal, and a state without legal actions is worth 0. Immutable.
 */
public final class TransitionModel {
    /** Receives the outcomes of one state and action. */
    @FunctionalInterface
    public interface Outcomes {
        void add(double probability, int nextState, double reward, boolean terminated);
    }

    /** Lists the outcomes of any state and action. */
    @FunctionalInterface
    public interface Dynamics {
        void describe(int state, int action, Outcomes outcomes);
    }

    private static final double TOLERANCE = 1e-6;

    private final int actions;
    private final double[] start;
    private final boolean[] legal;
    private final double[] expectedRewards;
    // Outcomes that terminate count only through their reward, so they are not stored.
    private final int[] firstOutcome;
    private int[] nextStates = new int[16];
    private double[] probabilities = new double[16];

    /** Asks {@code dynamics} once for each pair. {@code start} holds each state's probability of being the first. */
    public TransitionModel(double[] start, int actions, Dynamics dynamics) {
        requireWhole(Arrays.stream(start).sum(), "the start states");
        this.start = start.clone();
        this.actions = actions;
        int pairs = Math.multiplyExact(start.length, actions);
        legal = new boolean[pairs];
        expectedRewards = new double[pairs];
        firstOutcome = new int[pairs + 1];
        Collector collector = new Collector();
        for (int pair = 0; pair < pairs; pair++) {
            collector.collect(pair, dynamics);
        }
    }

    public int states() {
        return start.length;
    }

    public int actions() {
        return actions;
    }

    public boolean isLegal(int state, int action) {
        return legal[state * actions + action];
    }

    /** The expected reward of an action plus the discounted expected value of where it leads. */
    public double actionValue(int state, int action, double[] values, double discount) {
        int pair = state * actions + action;
        double future = 0;
        for (int i = firstOutcome[pair]; i < firstOutcome[pair + 1]; i++) {
            future += probabilities[i] * values[nextStates[i]];
        }
        return expectedRewards[pair] + discount * future;
    }

    /** The expected value of an episode's first state. */
    public double startValue(double[] values) {
        return IntStream.range(0, start.length)
                .mapToDouble(state -> start[state] * values[state])
                .sum();
    }

    private static void requireWhole(double total, String what) {
        if (!(Math.abs(total - 1) <= TOLERANCE)) {
            throw new BellmanException(
                    "In the transition model, the probabilities of " + what + " sum to " + total + ", not 1");
        }
    }

    private final class Collector implements Outcomes {
        private int pair;
        private int stored;
        private double total;

        void collect(int next, Dynamics dynamics) {
            pair = next;
            total = 0;
            dynamics.describe(pair / actions, pair % actions, this);
            firstOutcome[pair + 1] = stored;
            if (legal[pair] && !(Math.abs(total - 1) <= TOLERANCE)) {
                requireWhole(total, place());
            }
        }

        @Override
        public void add(double probability, int nextState, double reward, boolean terminated) {
            if (!(probability >= 0) || nextState < 0 || nextState >= start.length || !Double.isFinite(reward)) {
                throw new BellmanException(
                        "In the transition model, " + place() + " has an impossible outcome: probability " + probability
                                + ", next state " + nextState + ", reward " + reward);
            }
            legal[pair] = true;
            total += probability;
            expectedRewards[pair] += probability * reward;
            if (terminated) {
                return;
            }
            if (stored == nextStates.length) {
                nextStates = Arrays.copyOf(nextStates, stored + stored / 2);
                probabilities = Arrays.copyOf(probabilities, nextStates.length);
            }
            nextStates[stored] = nextState;
            probabilities[stored++] = probability;
        }

        private String place() {
            return "action " + pair % actions + " in state " + pair / actions;
        }
    }
}
