package dev.bellman.algo.dqn;

import dev.bellman.api.agent.Resources;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.Losses;
import dev.bellman.nn.Objective;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.ValueLearning;
import dev.bellman.nn.ValueOffset;
import org.jspecify.annotations.Nullable;

/** The compiled update on a batch of transitions, and the target network that it reads. */
final class DqnUpdate {
    private final Optimizer optimizer;
    private final Node errors;
    private final Runnable initialize;
    private final @Nullable Routine moveTarget;

    /** Also gives the networks their first weights. */
    DqnUpdate(Dqn dqn, ReplayBatch batch, Resources resources) {
        DqnSettings settings = dqn.settings();
        NetworkBackend backend = resources.backend();
        boolean hasTarget = settings.targetEverySteps() > 0;
        Parameters online = new Parameters(Dqn.ONLINE);
        Parameters target = hasTarget ? new Parameters("target") : online;

        Inputs inputs = new Inputs();
        Node observations = dqn.trunk().encode(inputs.of("observations", batch.observations()));
        Node next = dqn.trunk().encode(inputs.of("next_observations", batch.nextObservations()));
        Node returns = inputs.of("returns", batch.returns());
        Node discounts = inputs.of("discounts", batch.discounts());
        if (settings.scaleRewards()) {
            returns = returns.dividedBy(Dqn.REWARD_UNIT.read().broadcast(returns.shape()));
        }

        Node values = dqn.values(online, observations).pick(inputs.of("actions", batch.actions()));
        Node nextValues = dqn.values(target, next);
        Node targets = settings.doubleQ() && hasTarget
                ? ValueLearning.doubleQTarget(
                        returns, discounts, nextValues, legal(dqn.values(online, next), batch, inputs))
                : ValueLearning.qTarget(returns, discounts, legal(nextValues, batch, inputs));
        Node losses =
                switch (settings.loss()) {
                    case HUBER -> Losses.huber(values, targets, 1);
                    case SQUARED -> Losses.squaredError(values, targets);
                };
        errors = targets.minus(values);
        Node meanValue = settings.scaleRewards() ? values.mean().times(Dqn.REWARD_UNIT.read()) : values.mean();
        Node weights = inputs.of("weights", batch.weights());
        Objective objective = Objective.minimize(losses.times(weights).mean(), online)
                .reporting("train/mean_value", meanValue)
                .returning(errors);
        objective = new ValueOffset(settings.offsetRate())
                .follow(objective, online, errors.times(weights).mean());
        optimizer = new Optimizer(settings.optimizer(), objective, inputs, backend);

        Routine copy = hasTarget ? backend.compile(ValueLearning.follow(target, online, 1)) : null;
        moveTarget = copy == null || settings.targetMix() == 1
                ? copy
                : backend.compile(ValueLearning.follow(target, online, settings.targetMix()));
        initialize = () -> {
            online.initialize(backend, resources.random("weights"));
            if (copy != null) {
                copy.run();
            }
        };
        initialize.run();
    }

    Optimizer optimizer() {
        return optimizer;
    }

    /** The TD error of each row in the latest step. */
    float[] errors() {
        return optimizer.result(errors).floats();
    }

    /** Goes back to the first weights. */
    void restart() {
        initialize.run();
        optimizer.rescale(0);
    }

    void moveTarget() {
        if (moveTarget != null) {
            moveTarget.run();
        }
    }

    private static Node legal(Node nextValues, ReplayBatch batch, Inputs inputs) {
        Tensor masks = batch.nextMasks();
        return masks == null ? nextValues : nextValues.masked(inputs.of("next_masks", masks));
    }
}
