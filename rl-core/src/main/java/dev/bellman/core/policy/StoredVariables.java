package dev.bellman.core.policy;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Tensor;
import java.util.List;

/** Some of a backend's variables, saved by name so that any other backend can take them. */
public record StoredVariables(NetworkBackend backend, List<Variable> variables) implements Stateful {
    @Override
    public void sync(State state) {
        for (Variable variable : variables) {
            Tensor value = backend.read(variable);
            state.sync(variable.name(), value);
            if (state.restoring()) {
                backend.write(variable, value);
            }
        }
    }
}
