package dev.bellman.core.config;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.agent.Task;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.game.GameEnvironment;
import dev.bellman.api.game.GameTraits;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import java.util.Optional;

/**
 * What an environment shows and takes, before preprocessing.
 *
 * @param masked whether it says which actions are legal: by masks, or for records by constraints
 * @param game what kind of game it is, if it has several agents
 */
public record Spaces(Space<?> observations, ActionSpace<?> actions, boolean masked, Optional<GameTraits> game) {
    public Spaces(Space<?> observations, ActionSpace<?> actions, boolean masked) {
        this(observations, actions, masked, Optional.empty());
    }

    public Spaces {
        if (masked && actions instanceof Box) {
            throw new InvalidInputException("Action masks need discrete actions, not " + actions);
        }
        if (masked
                && actions instanceof RecordSpace<?> record
                && new ActionParts(observations, record).maskWidth() == 0) {
            throw new InvalidInputException("Real numbers cannot be constrained, and " + actions
                    + " has nothing else: clip them in step rather than implement Constrained");
        }
    }

    static Spaces of(Environment<?, ?> environment) {
        boolean records = environment.actionSpace() instanceof RecordSpace;
        if (records ? environment instanceof Masked : environment instanceof Constrained) {
            throw new InvalidInputException(
                    "An environment says which actions are legal by Masked if they are Discrete, and by Constrained if they are records. This one has "
                            + environment.actionSpace() + ".");
        }
        return new Spaces(
                environment.observationSpace(),
                environment.actionSpace(),
                environment instanceof Masked || environment instanceof Constrained,
                environment instanceof GameEnvironment<?, ?> game ? Optional.of(game.traits()) : Optional.empty());
    }

    /** The number of agents in one copy. */
    public int agents() {
        return game.map(GameTraits::agents).orElse(1);
    }

    /** Whether it is a game of several teams. */
    public boolean isCompetitive() {
        return game.filter(GameTraits::isCompetitive).isPresent();
    }

    /** Whether those teams hide something from each other. */
    public boolean hasHiddenInformation() {
        return game.filter(GameTraits::hidden).isPresent();
    }

    public int roles() {
        return game.map(GameTraits::roles).orElse(1);
    }

    /** Whether a policy for these spaces can act in {@code other}, whose lists may have other bounds. */
    public boolean fits(Spaces other) {
        return sees(other.observations)
                && actions.equals(other.actions)
                && masked == other.masked
                && roles() == other.roles();
    }

    /** Likewise for observations alone. */
    public boolean sees(Space<?> other) {
        return (observations instanceof RecordSpace<?> own && other instanceof RecordSpace<?> theirs)
                ? own.sameButForBounds(theirs)
                : observations.equals(other);
    }

    /** The width of a mask over whole actions, or 0 if there is none: no constraint, or too many combinations. */
    public int maskWidth() {
        Task task = Task.of(observations, actions).flattened();
        return masked && task.actions() instanceof Discrete(int count) ? count : 0;
    }

    public StepBatch newSteps(int rows) {
        return new StepBatch(observations, actions, masked, rows, game.flatMap(GameTraits::state));
    }

    @Override
    public String toString() {
        return "observations " + observations + " and " + (masked ? "masked " : "") + "actions " + actions
                + game.map(traits -> ", for " + traits.agents() + " agents"
                                + (traits.roles() > 1 ? " in " + traits.roles() + " roles" : ""))
                        .orElse("");
    }
}
