package dev.bellman.api.game;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.space.Box;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * What a {@link Game} says about itself, beside its spaces.
 *
 * @param hidden whether it has several teams and {@link Game#hasHiddenInformation hidden information}
 * @param state the space of {@link Game#state}
 */
public record GameTraits(int agents, int teams, int roles, boolean hidden, Optional<Box> state) {
    /** The most agents that a game may have. */
    public static final int MOST_AGENTS = 4096;

    /** Throws {@link InvalidInputException} if the game's answers do not fit together. */
    public static GameTraits of(Game<?, ?> game) {
        int agents = game.agents();
        if (agents < 1 || agents > MOST_AGENTS) {
            throw new InvalidInputException("A game has from 1 to " + MOST_AGENTS + " agents, not " + agents);
        }
        int roles = game.roles();
        if (roles < 1
                || (roles > 1
                        && !(game.observationSpace() instanceof Box box
                                && box.shape().size() > roles))) {
            throw new InvalidInputException(
                    "A game has one role, or several and a Box of observations that ends in a number for each. This one has "
                            + roles + " roles and observations " + game.observationSpace());
        }
        int teams = (int) IntStream.range(0, agents).map(game::team).distinct().count();
        return new GameTraits(agents, teams, roles, teams > 1 && game.hasHiddenInformation(), game.stateSpace());
    }

    /** Whether teams play against each other. */
    public boolean isCompetitive() {
        return teams > 1;
    }
}
