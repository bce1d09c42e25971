package dev.bellman.core.loop;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.policy.Model;
import dev.bellman.store.Snapshot;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The policy that a run started from, kept in its checkpoints so that it can be scored as a baseline at the end. */
final class StartBaseline implements Stateful {
    private static final String NAME = "start";

    private final Configuration configuration;
    private final Model model;
    private @Nullable PolicySnapshot policy;

    StartBaseline(Configuration configuration, Model model) {
        this.configuration = configuration;
        this.model = model;
    }

    /** Whether the run has such a policy, and it is still to be {@link #set}. */
    boolean isWanted() {
        return policy == null && configuration.run().from().isPresent() && configuration.hasEnvironment();
    }

    void set(PolicySnapshot start) {
        policy = start;
    }

    /** Plays the episodes that {@code delivered} has played, and puts that back in the model. */
    Optional<EvaluationStatistics> play(
            PolicySnapshot delivered, EvaluationStatistics played, EvaluationSize size, BooleanSupplier interrupted) {
        if (policy == null || !configuration.run().eval().baselines().orElse(true)) {
            return Optional.empty();
        }
        policy.policy().restore(model);
        try {
            return Optional.of(new PolicyScorer(configuration, model, interrupted)
                    .play(
                            policy,
                            size.firstOf(played.episodes(), Math.max(size.budgetSteps(), 2 * played.steps())),
                            Evaluator.freshSeed(configuration.run().seed()))
                    .played());
        } finally {
            delivered.policy().restore(model);
            model.setSamples(delivered.samples());
        }
    }

    /** Restoring passes the policy through the model, so the model's own state must be restored afterwards. */
    @Override
    public void sync(State state) {
        if (state.restoring() && state.has(NAME)) {
            state.sync(NAME, model);
            policy = new PolicySnapshot(Snapshot.of(model), 0, state.sync("start_samples", false));
        } else if (!state.restoring() && policy != null) {
            policy.policy().save(state.child(NAME));
            state.sync("start_samples", policy.samples());
        }
    }
}
