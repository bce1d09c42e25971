package dev.bellman.core.config;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;

/**
 * What an environment shows and takes, before preprocessing.
 *
 * @param masked whether it has masks of legal actions
 */
public record Spaces(Space<?> observations, ActionSpace<?> actions, boolean masked) {
    public Spaces {
        if (masked && !(actions instanceof Discrete)) {
            throw new InvalidInputException("Action masks need discrete actions, not " + actions);
        }
    }

    static Spaces of(Environment<?, ?> environment) {
        return new Spaces(environment.observationSpace(), environment.actionSpace(), environment instanceof Masked);
    }

    public StepBatch newSteps(int rows) {
        return new StepBatch(observations, actions, masked, rows);
    }

    @Override
    public String toString() {
        return "observations " + observations + " and " + (masked ? "masked " : "") + "actions " + actions;
    }
}
