package dev.bellman.tools.check;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Modelled;
import dev.bellman.api.env.Step;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.api.space.Discrete;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Checks that what an environment's steps do is possible in its transition model. */
final class ModelCheck {
    private final TransitionModel model;
    private final BiConsumer<Fault, String> report;
    private final double[] values;

    private ModelCheck(TransitionModel model, BiConsumer<Fault, String> report) {
        this.model = model;
        this.report = report;
        values = new double[model.states()];
    }

    /** Empty if there is no model, or none of the right size. */
    static Optional<ModelCheck> of(Environment<?, ?> environment, BiConsumer<Fault, String> report) {
        if (!(environment instanceof Modelled modelled)) {
            return Optional.empty();
        }
        TransitionModel model = modelled.model();
        if (environment.observationSpace().equals(new Discrete(model.states()))
                && environment.actionSpace().equals(new Discrete(model.actions()))) {
            return Optional.of(new ModelCheck(model, report));
        }
        report.accept(
                Fault.WRONG_MODEL,
                "the model has " + model.states() + " states and " + model.actions() + " actions, but the spaces are "
                        + environment.observationSpace() + " and " + environment.actionSpace());
        return Optional.empty();
    }

    void saw(Object observation, Object action, Step<Object> step) {
        int from = (Integer) observation;
        int to = (Integer) step.observation();
        if (step.terminated() || Math.min(from, to) < 0 || Math.max(from, to) >= values.length) {
            return;
        }
        // With one state worth anything, an action is worth more than its reward only if it can lead there.
        values[to] = Float.MAX_VALUE;
        if (model.actionValue(from, (Integer) action, values, 1)
                == model.actionValue(from, (Integer) action, values, 0)) {
            report.accept(
                    Fault.WRONG_MODEL,
                    "action " + action + " led from state " + from + " on to " + to + ", which the model rules out");
        }
        values[to] = 0;
    }
}
