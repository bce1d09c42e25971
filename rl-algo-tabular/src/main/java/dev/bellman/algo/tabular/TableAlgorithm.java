package dev.bellman.algo.tabular;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.Shape;
import java.util.Optional;
import java.util.function.BiFunction;

/** What both methods share: the policy looks its action values up in a table, which the learner publishes. */
record TableAlgorithm(Task task, double discount, BiFunction<Table, Resources, Learner> learners) implements Algorithm {
    private static final int MAX_ENTRIES = 50_000_000;

    static Optional<String> misfit(Task task) {
        if (!(task.observations() instanceof Discrete states)) {
            return Optional.of("it keeps a table of states, so it needs discrete observations");
        }
        if (!(task.actions() instanceof Discrete actions)) {
            return Optional.of("it needs discrete actions");
        }
        if ((long) states.count() * actions.count() > MAX_ENTRIES) {
            return Optional.of("its table would have more than " + MAX_ENTRIES + " entries");
        }
        return task.network().map(_ -> "it keeps a table, and has no use for a network");
    }

    @Override
    public Learner learner(Resources resources) {
        Learner learner = learners.apply(new Table(variable(), resources.backend()), resources);
        learner.publish();
        return learner;
    }

    @Override
    public PolicyHead policy(Node observations) {
        return new PolicyHead.Values(variable().read().rows(observations));
    }

    private Variable variable() {
        return new Variable(
                "table/action_values", Shape.of(((Discrete) task.observations()).count(), task.actionCount()));
    }
}
