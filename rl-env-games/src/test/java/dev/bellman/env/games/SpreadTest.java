package dev.bellman.env.games;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.game.Game;
import dev.bellman.testkit.GameContract;
import org.junit.jupiter.api.Test;

class SpreadTest extends GameContract {
    @Override
    protected Game<?, ?> createGame() {
        return new Spread(3, 7);
    }

    @Test
    void theRuleLeavesTheNearestTargetToAnAgentThatHasNoOther() {
        Spread.Point[] positions = {new Spread.Point(3, 0), new Spread.Point(0, 0)};
        Spread.Point[] targets = {new Spread.Point(2, 0), new Spread.Point(3, 3)};
        assertThat(Spread.MOVES.get(AssignmentRule.move(positions, targets, 0))).isEqualTo(new Spread.Point(0, 1));
        assertThat(Spread.MOVES.get(AssignmentRule.move(positions, targets, 1))).isEqualTo(new Spread.Point(1, 0));
    }
}
