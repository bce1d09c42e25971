package dev.bellman.algo.tabular;

import dev.bellman.api.agent.Choices;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;

/** The policy's action values, {@code [states, actions]}, in the backend. */
record Table(Variable variable, NetworkBackend backend) {
    int states() {
        return variable.shape().dim(0);
    }

    int actions() {
        return variable.shape().dim(1);
    }

    /**
     * Writes the values as floats. Where rounding or a tie would make the policy pass over a state's chosen action, that
     * action's value is raised by the least amount that makes it win.
     */
    void publish(IntToDoubleFunction valueOfEntry, IntUnaryOperator chosenInState) {
        Tensor table = Tensor.zeros(DataType.FLOAT, variable.shape());
        float[] values = table.floats();
        for (int entry = 0; entry < values.length; entry++) {
            values[entry] = (float) valueOfEntry.applyAsDouble(entry);
        }
        int actions = actions();
        for (int state = 0; state < states(); state++) {
            int winner = Choices.best(table, null, state);
            int chosen = chosenInState.applyAsInt(state);
            if (chosen != winner) {
                float highest = values[state * actions + winner];
                // At least a normal number's worth: some devices read anything smaller as 0.
                values[state * actions + chosen] = highest + Math.max(Math.ulp(highest), Float.MIN_NORMAL);
            }
        }
        backend.write(variable, table);
    }
}
