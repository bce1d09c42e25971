package dev.bellman.core.game;

import dev.bellman.api.BellmanException;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.game.Game;
import dev.bellman.api.tensor.Tensor;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Writes what an agent of a game sees, and what it may do, into a row. */
final class AgentViews {
    private AgentViews() {}

    /** The agent's observation, in a form that compares by value. */
    static List<Double> numbers(Game<Object, Object> game, int agent) {
        Tensor row = game.observationSpace().batch(1);
        game.observationSpace().write(game.observe(agent), row, 0);
        return IntStream.range(0, row.rowSize()).mapToObj(row::get).toList();
    }

    /** It copies the observation, since a game may use one array for all its agents. An agent that is not {@code acting} is not asked what is legal. */
    static void write(Game<Object, Object> game, int agent, boolean acting, StepBatch steps, int row) {
        try {
            game.observationSpace()
                    .write(Objects.requireNonNull(game.observe(agent), "it is null"), steps.observations(), row);
        } catch (IllegalArgumentException e) {
            throw new BellmanException("the observation of agent " + agent + " is not valid: " + e.getMessage(), e);
        }
        if (steps.masks() == null) {
            Constrained<Object> legal = action -> game.isLegal(agent, action);
            steps.setConstraints(row, acting ? legal : null);
        } else {
            steps.setMask(row, action -> !acting || game.isLegal(agent, action));
        }
    }
}
