package dev.bellman.env.games;

import dev.bellman.api.Rng;
import dev.bellman.api.game.Dealt;
import dev.bellman.api.game.Game;
import dev.bellman.api.game.Opponent;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Kuhn poker (Kuhn, 1950). Each agent pays 1 and gets one of three cards. Action 0 checks or folds, and 1 bets or calls 1 more. An
 * agent sees its card, and then each of the first two moves, all one-hot.
 */
public final class KuhnPoker implements Game<float[], Integer>, Dealt {
    private static final int PASS = 0;
    private static final int BET = 1;
    private static final int CARDS = 3;
    private static final int SEEN_MOVES = 2;

    /** Kuhn's equilibrium with alpha = 1/6: the chance of betting with each card, by the moves so far. */
    private static final Map<List<Integer>, double[]> EQUILIBRIUM = Map.of(
            List.of(), new double[] {1 / 6.0, 0, 1 / 2.0},
            List.of(PASS), new double[] {1 / 3.0, 0, 1},
            List.of(BET), new double[] {0, 1 / 3.0, 1},
            List.of(PASS, BET), new double[] {0, 1 / 2.0, 1});

    private final int[] cards = new int[2];
    private final List<Integer> moves = new ArrayList<>();

    @Override
    public int agents() {
        return 2;
    }

    @Override
    public Box observationSpace() {
        return Box.of(0, 1, CARDS + 2 * SEEN_MOVES);
    }

    @Override
    public Discrete actionSpace() {
        return new Discrete(2);
    }

    @Override
    public boolean hasHiddenInformation() {
        return true;
    }

    @Override
    public void reset(long seed) {
        deal(new Rng(seed).nextInt(deals()));
    }

    @Override
    public int deals() {
        return CARDS * (CARDS - 1);
    }

    @Override
    public void deal(int index) {
        cards[0] = index / 2;
        cards[1] = (cards[0] + 1 + index % 2) % CARDS;
        moves.clear();
    }

    @Override
    public boolean isActing(int agent) {
        return moves.size() % 2 == agent;
    }

    @Override
    public float[] observe(int agent) {
        float[] seen = new float[CARDS + 2 * SEEN_MOVES];
        seen[cards[agent]] = 1;
        for (int i = 0; i < Math.min(moves.size(), SEEN_MOVES); i++) {
            seen[CARDS + 2 * i + moves.get(i)] = 1;
        }
        return seen;
    }

    @Override
    public void step(List<Integer> actions, double[] rewards) {
        int mover = moves.size() % 2;
        boolean facesBet = moves.contains(BET);
        int move = actions.get(mover);
        moves.add(move);
        if (isOver()) {
            boolean folds = facesBet && move == PASS;
            int winner = !folds && cards[mover] > cards[1 - mover] ? mover : 1 - mover;
            rewards[winner] = move == BET ? 2 : 1;
            rewards[1 - winner] = -rewards[winner];
        }
    }

    @Override
    public boolean isOver() {
        return moves.size() > 1 && !moves.equals(List.of(PASS, BET));
    }

    @Override
    public Map<String, Opponent<Integer>> opponents() {
        return Map.of(
                "perfect",
                (agent, random) -> random.nextDouble() < Objects.requireNonNull(EQUILIBRIUM.get(moves))[cards[agent]]
                        ? BET
                        : PASS);
    }
}
