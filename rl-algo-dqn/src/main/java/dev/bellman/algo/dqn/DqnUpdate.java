package dev.bellman.algo.dqn;

import dev.bellman.api.agent.Resources;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.Losses;
import dev.bellman.nn.Objective;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.QuantileLearning;
import dev.bellman.nn.RewardUnit;
import dev.bellman.nn.SizedGraphs;
import dev.bellman.nn.ValueLearning;
import dev.bellman.nn.ValueOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The compiled update on a batch of transitions, and the target network that it reads. */
final class DqnUpdate {
    /** The columns of the batch that a loss needs, with returns in reward units. */
    private record Rows(Node actions, Node returns, Node discounts, Node weights) {
        Node mean(Node column) {
            return column.times(weights).mean();
        }
    }

    /** Each row's value, TD error and loss, and the scalar that the {@link ValueOffset} follows. */
    private record Fit(Node values, Node errors, Node losses, Node offsetError) {}

    /** The update in one size, with its TD errors. */
    private record Sized(Optimizer.Compiled step, Node errors) {}

    private final ReplayBatch batch;
    private final Optimizer optimizer;
    private final SizedGraphs<Sized> sizes;
    private Sized latest;
    private final Runnable initialize;
    private final @Nullable Routine moveTarget;
    private final @Nullable Routine copy;

    /** Also gives the networks their first weights. */
    DqnUpdate(Dqn dqn, ReplayBatch batch, Resources resources) {
        DqnSettings settings = dqn.settings();
        NetworkBackend backend = resources.backend();
        boolean hasTarget = settings.targetEverySteps() > 0;
        Parameters online = new Parameters(QNetwork.ONLINE);
        Parameters target = hasTarget ? new Parameters("target") : online;

        this.batch = batch;
        optimizer = new Optimizer(settings.optimizer(), backend, false);
        sizes = new SizedGraphs<>(
                dqn.network().task().observations(),
                batch.size(),
                List.of(Columns.OBSERVATIONS, Columns.NEXT_OBSERVATIONS),
                (seen, inputs) -> compile(dqn, online, target, seen, inputs));
        latest = sizes.first();

        copy = hasTarget ? backend.compile(ValueLearning.follow(target, online, 1)) : null;
        moveTarget = copy == null || settings.targetMix() == 1
                ? copy
                : backend.compile(ValueLearning.follow(target, online, settings.targetMix()));
        initialize = () -> {
            online.initialize(backend, resources.random("weights"));
            copyTarget();
        };
        initialize.run();
    }

    private Sized compile(Dqn dqn, Parameters online, Parameters target, List<Node> seen, Inputs inputs) {
        DqnSettings settings = dqn.settings();
        boolean hasTarget = settings.targetEverySteps() > 0;
        QNetwork network = dqn.network();
        Node observations = network.trunk().encode(seen.get(0));
        Node next = network.trunk().encode(seen.get(1));
        Node returns = inputs.of("returns", batch.returns());
        Node discounts = inputs.of("discounts", batch.discounts());
        if (settings.scaleRewards()) {
            returns = RewardUnit.toUnits(returns);
        }

        Node weights = inputs.of("weights", batch.weights());
        Rows rows = new Rows(inputs.of("actions", batch.actions()), returns, discounts, weights);
        Node outputs = network.outputs(online, observations);
        Node nextOutputs = network.outputs(target, next);
        Node selector = legal(
                network.values(settings.doubleQ() && hasTarget ? network.outputs(online, next) : nextOutputs),
                batch,
                inputs);
        Fit fit = settings.quantiles() > 0
                ? fitQuantiles(settings, rows, outputs, nextOutputs, selector)
                : fitValues(settings, rows, outputs, nextOutputs, selector);
        Node errors = fit.errors();
        Node meanValue = fit.values().mean();
        Objective objective = Objective.minimize(rows.mean(fit.losses()), online)
                .reporting("train/mean_value", settings.scaleRewards() ? QNetwork.unscaled(meanValue) : meanValue)
                .returning(errors);
        objective = network.offset().follow(objective, online, fit.offsetError());
        return new Sized(optimizer.compile(objective, inputs), errors);
    }

    /** One step on the batch as it is now. */
    void step(long time, double spread) {
        latest = sizes.load(batch.observations(), batch.nextObservations());
        optimizer.select(latest.step());
        optimizer.step(time, spread);
    }

    Optimizer optimizer() {
        return optimizer;
    }

    /** The TD error of each row in the latest step. */
    float[] errors() {
        return optimizer.result(latest.errors()).floats();
    }

    /** Goes back to the first weights. */
    void restart() {
        initialize.run();
        optimizer.rescale(0);
    }

    void copyTarget() {
        if (copy != null) {
            copy.run();
        }
    }

    void moveTarget() {
        if (moveTarget != null) {
            moveTarget.run();
        }
    }

    private static Fit fitValues(DqnSettings settings, Rows rows, Node outputs, Node nextOutputs, Node selector) {
        Node values = outputs.pick(rows.actions());
        Node targets = settings.doubleQ() && settings.targetEverySteps() > 0
                ? ValueLearning.doubleQTarget(rows.returns(), rows.discounts(), nextOutputs, selector)
                : ValueLearning.qTarget(rows.returns(), rows.discounts(), selector);
        Node losses =
                switch (settings.loss()) {
                    case HUBER -> Losses.huber(values, targets, 1);
                    case SQUARED -> Losses.squaredError(values, targets);
                };
        Node errors = targets.minus(values);
        return new Fit(values, errors, losses, rows.mean(errors));
    }

    private static Fit fitQuantiles(DqnSettings settings, Rows rows, Node outputs, Node nextOutputs, Node selector) {
        Node quantiles = QuantileLearning.pick(outputs, rows.actions());
        Node targets = QuantileLearning.target(
                rows.returns(), rows.discounts(), QuantileLearning.pick(nextOutputs, selector.argMax()));
        Node values = quantiles.mean(1);
        Node errors = targets.mean(1).minus(values);
        // The quantiles of a skewed return do not average to its mean, so the mean error would push the offset for
        // ever.
        Node direction = rows.mean(QuantileLearning.slope(quantiles, targets, settings.quantileThreshold()))
                .times(2);
        return new Fit(
                values,
                errors,
                QuantileLearning.loss(quantiles, targets, settings.quantileThreshold()),
                direction.times(rows.mean(errors.abs())));
    }

    private static Node legal(Node nextValues, ReplayBatch batch, Inputs inputs) {
        Tensor masks = batch.nextMasks();
        return masks == null ? nextValues : nextValues.masked(inputs.of("next_masks", masks));
    }
}
