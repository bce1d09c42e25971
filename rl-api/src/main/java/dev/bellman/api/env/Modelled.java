package dev.bellman.api.env;

/** An environment with discrete observations and actions whose dynamics are known. */
public interface Modelled {
    /** The dynamics, with observations as states. They ignore the step limit. */
    TransitionModel model();
}
