package dev.bellman.algo.dqn;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.Losses;
import dev.bellman.nn.Objective;
import dev.bellman.nn.Recurrence;
import dev.bellman.nn.Trunk;
import dev.bellman.nn.ValueOffset;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Q(lambda) on the latest steps of many copies, with neither replay nor a target network. */
record Pqn(PqnSettings settings, Task task, QNetwork network) implements Algorithm {
    Pqn(PqnSettings settings, Task task) {
        this(
                settings,
                task,
                new QNetwork(
                        task,
                        new Trunk(task, settings.network()),
                        settings.dueling(),
                        0,
                        new ValueOffset(settings.offsetRate())));
    }

    @Override
    public Learner learner(Resources resources) {
        return new PqnAgent(this, resources);
    }

    @Override
    public PolicyHead policy(Node observations) {
        return head(observations, QNetwork::unscaled);
    }

    /** The action values for one step of each row, which {@code units} takes from reward units to those that are wanted. */
    PolicyHead head(Node observations, UnaryOperator<Node> units) {
        Recurrence recurrence =
                Recurrence.step(observations.dim(0), settings.network().stateWidth());
        return recurrence.wrap(new PolicyHead.Values(units.apply(values(observations, recurrence))));
    }

    /** The action values of raw observations, in reward units. */
    Node values(Node observations, Recurrence recurrence) {
        return network.outputs(new Parameters(QNetwork.ONLINE), network.trunk().encode(observations), recurrence);
    }

    @Override
    public double discount() {
        return settings.gamma();
    }

    /** The squared error between the values of the actions taken and their lambda-returns. The scalar {@code offsetShare} multiplies the offset's rate. */
    Objective objective(
            Parameters parameters, Recurrence recurrence, Batch minibatch, Tensor offsetShare, Inputs inputs) {
        Function<String, Node> column = name -> inputs.of(name, minibatch.tensor(name));
        Node values = network.outputs(
                        parameters, network.trunk().encode(column.apply(Columns.OBSERVATIONS)), recurrence)
                .pick(column.apply(Columns.ACTIONS));
        Node returns = column.apply(Columns.RETURNS);
        Node weights = column.apply(Columns.WEIGHTS);
        UnaryOperator<Node> mean = rows -> rows.times(weights).sum();
        Objective objective = Objective.minimize(mean.apply(Losses.squaredError(values, returns)), parameters)
                .reporting("train/mean_value", QNetwork.unscaled(mean.apply(values)));
        Node offsetError = mean.apply(returns.minus(values)).times(inputs.of("offset_share", offsetShare));
        return network.offset().follow(objective, parameters, offsetError);
    }
}
