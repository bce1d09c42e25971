package dev.bellman.core.policy;

import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.DynamicProgramming;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.api.space.Space;
import dev.bellman.core.chain.ObservationStream;
import dev.bellman.core.collect.ActionRules;
import java.util.Optional;

/**
 * A policy over the states of a transition model, from which its exact value follows.
 *
 * @param probabilities of each action in each state, state by state
 */
@SuppressWarnings("ArrayRecordComponent") // Large, and never compared.
public record PolicyTable(TransitionModel dynamics, double discount, double[] probabilities) {
    private static final int MOST_ELEMENTS_IN_A_BATCH = 1 << 12;

    /** Asks the policy about every state. Empty if it remembers earlier observations, so that a state does not fix its action. */
    public static Optional<PolicyTable> of(Model model, TransitionModel dynamics) {
        ObservationStream stream = model.preprocessing().newStream();
        if (stream.remembers() || model.isRecurrent()) {
            return Optional.empty();
        }
        Space<Object> space = model.preprocessing().outputSpace();
        int rows = Math.clamp(MOST_ELEMENTS_IN_A_BATCH / space.shape().size(), 1, Math.min(dynamics.states(), 256));
        Task task = model.agentConfig().task().withCopies(rows);
        Transitions step = Transitions.allocate(task);
        ActionRules rules = ActionRules.of(task);
        ActionSelector actionSelector = new ActionSelector(model, rows);
        StepBatch steps = model.agentConfig().spaces().newSteps(rows);
        int actions = dynamics.actions();
        double[] probabilities = new double[dynamics.states() * actions];
        for (int first = 0; first < dynamics.states(); first += rows) {
            int count = Math.min(rows, dynamics.states() - first);
            for (int row = 0; row < count; row++) {
                int state = first + row;
                stream.write(state, step.observations(), row);
                if (task.masked()) {
                    steps.setMask(row, action -> dynamics.isLegal(state, action));
                    rules.writeMask(steps, step.observations(), row, true, step.masks());
                }
            }
            double[][] chances = actionSelector.probabilities(step);
            for (int row = 0; row < count; row++) {
                System.arraycopy(chances[row], 0, probabilities, (first + row) * actions, actions);
            }
        }
        return Optional.of(new PolicyTable(dynamics, model.algorithm().discount(), probabilities));
    }

    /** The policy's exact value in each state, without a step limit. */
    public double[] values() {
        return DynamicProgramming.policyValues(dynamics, discount, probabilities);
    }

    public double startValue() {
        return dynamics.startValue(values());
    }

    /** The start value of the best possible policy. */
    public double optimalStartValue() {
        return dynamics.startValue(DynamicProgramming.optimalValues(dynamics, discount));
    }
}
