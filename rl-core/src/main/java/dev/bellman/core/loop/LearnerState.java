package dev.bellman.core.loop;

import dev.bellman.api.BellmanException;
import dev.bellman.api.DivergenceException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.core.policy.Model;
import dev.bellman.core.policy.StoredVariables;
import dev.bellman.store.Snapshot;
import java.util.List;
import java.util.Optional;

/** The learning side of a run, as it was wired. Its state is everything that has been learned or remembered. */
public record LearnerState(Task task, Model model, Learner learner, Optional<ReplayMemory> memory) implements Stateful {
    /** A copy of the policy as it is now. Throws {@link DivergenceException} if it is not fit to keep. */
    public Snapshot policy() {
        learner.publish();
        return model.snapshot();
    }

    /** Ends learning, and returns the number of updates. */
    long finish() {
        learner.finish();
        return learner.updates();
    }

    /** Says which plugin threw {@code cause} while the learner was at work, unless it has a message for the user already. */
    public BellmanException failure(String when, Throwable cause) {
        return cause instanceof BellmanException own
                ? own
                : new PluginFailures(model, memory).failure(model.agentConfig().algorithm(), when, cause);
    }

    @Override
    public void sync(State state) {
        List<Variable> variables = model.backend().variables();
        int stored = state.sync("variable_count", variables.size());
        if (stored != variables.size()) {
            throw new InvalidInputException("The stored state does not fit these settings: it has " + stored
                    + " variables, and the learner starts with " + variables.size());
        }
        state.sync("variables", new StoredVariables(model.backend(), variables));
        state.sync("preprocessors", model.preprocessing());
        state.sync("learner", learner);
        memory.ifPresent(replay -> state.sync("memory", replay));
    }
}
