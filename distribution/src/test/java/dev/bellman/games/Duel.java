package dev.bellman.games;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.game.Game;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Range;
import dev.bellman.api.space.Space;
import java.util.Arrays;
import java.util.List;

/** Three simultaneous bids by two teams of two, with records. Nobody may bid more than is left. */
class Duel implements Game<Duel.Purse, Duel.Bid> {
    public record Purse(int coins, int round) {}

    public record Bid(
            boolean bluff, @Range(min = 0, max = 3) int coins) {}

    private final int[] coins = new int[4];
    private int round;

    @Override
    public int agents() {
        return 4;
    }

    @Override
    public int team(int agent) {
        return agent % 2;
    }

    @Override
    public Space<Purse> observationSpace() {
        return Space.of(Purse.class);
    }

    @Override
    public ActionSpace<Bid> actionSpace() {
        return ActionSpace.of(Bid.class);
    }

    @Override
    public boolean hasHiddenInformation() {
        return true;
    }

    @Override
    public void reset(long seed) {
        Arrays.fill(coins, 4);
        round = 0;
    }

    @Override
    public boolean isActing(int agent) {
        return true;
    }

    @Override
    public Purse observe(int agent) {
        return new Purse(coins[agent], round);
    }

    @Override
    public boolean isLegal(int agent, Bid bid) {
        return bid.coins() <= coins[agent];
    }

    @Override
    public void step(List<Bid> bids, double[] rewards) {
        int lead = 0;
        for (int agent = 0; agent < coins.length; agent++) {
            assertThat(isLegal(agent, bids.get(agent))).isTrue();
            coins[agent] -= bids.get(agent).coins();
            lead += (1 - 2 * team(agent)) * bids.get(agent).coins();
        }
        int winner = Integer.signum(lead);
        Arrays.setAll(rewards, agent -> (1 - 2 * team(agent)) * winner);
        round++;
    }

    @Override
    public boolean isOver() {
        return round == 3;
    }
}
