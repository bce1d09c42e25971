package dev.bellman.core.offline;

import dev.bellman.api.Rng;
import dev.bellman.api.Schedule;
import dev.bellman.api.agent.Dataset;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.settings.Settings;
import dev.bellman.nn.ActionValues;
import dev.bellman.nn.Imitation;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.LogScale;
import dev.bellman.nn.Losses;
import dev.bellman.nn.NetworkSettings;
import dev.bellman.nn.Objective;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.OptimizerSettings;
import dev.bellman.nn.PolicyHeads;
import dev.bellman.nn.SizedGraphs;
import dev.bellman.nn.Trunk;
import dev.bellman.nn.ValueLearning;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * Fitted Q evaluation (Le et al., 2019): learns a policy's action values from logged transitions, with no need of the logged actions'
 * probabilities. Beside them it learns which actions the log takes, since the values of others are guesses.
 */
final class FittedQ {
    /**
     * Means over the logged decisions.
     *
     * @param advantage by how much the policy's action is worth more than the logged one, in the log's rewards
     * @param unsupported the share at which it takes another action, which the log hardly takes at such observations
     */
    record Outcome(double advantage, double unsupported) {}

    private static final double LEARNING_RATE = 0.002;
    private static final double TARGET_MIX = 0.05;
    /** An action is unsupported if the log's likeliest is this many times as likely. */
    private static final double RARE = 10;

    private final PolicyProbe probe;
    private final Task task;
    private final Batch batch;
    private final NetworkBackend backend;
    private final NetworkSettings network = Settings.defaults(NetworkSettings.class);
    private final Trunk trunk;
    private final ActionValues critic;
    private final Parameters online = new Parameters("estimate").child("critic");
    private final Parameters target = new Parameters("estimate").child("target");
    private final Parameters behaviour = new Parameters("estimate").child("behaviour");

    /** Its variables join the policy's in the model's backend. */
    FittedQ(PolicyProbe probe, Batch batch) {
        this.probe = probe;
        this.batch = batch;
        task = probe.task();
        backend = probe.model().backend();
        trunk = new Trunk(task, network);
        critic = new ActionValues(task, trunk, network);
    }

    Outcome fit(Dataset log, int updates, BooleanSupplier interrupted) {
        double discount = probe.model().algorithm().discount();
        Rng random = new Rng(Rng.derive(probe.model().agentConfig().run().seed(), "estimate"));
        Optimizer optimizer = new Optimizer(
                OptimizerSettings.adam(LEARNING_RATE).withLearningRate(new Schedule(LEARNING_RATE, 0, updates)),
                backend,
                false);
        SizedGraphs<Optimizer.Compiled> sizes = new SizedGraphs<>(
                task.observations(),
                batch.rows(),
                List.of(Columns.OBSERVATIONS, Columns.NEXT_OBSERVATIONS),
                (seen, inputs) -> optimizer.compile(objective(seen.getFirst(), seen.getLast(), inputs), inputs));
        online.initialize(backend, random);
        behaviour.initialize(backend, random);
        backend.compile(ValueLearning.follow(target, online, 1)).run();
        Routine moveTarget = backend.compile(ValueLearning.follow(target, online, TARGET_MIX));
        // Statistics that the policy has are kept as they are.
        LogScale.measure(log, task, random, trunk.statistics(backend));
        LogScale scale = LogScale.of(log, discount, random);
        for (int update = 0; update < updates; update++) {
            RunInterruptedException.check(interrupted);
            log.sample(random, discount, batch);
            scale.adjust(batch);
            optimizer.select(sizes.load(batch.tensor(Columns.OBSERVATIONS), batch.tensor(Columns.NEXT_OBSERVATIONS)));
            optimizer.step(update);
            moveTarget.run();
        }
        optimizer.requireFinite();
        double[] means = new LogMeans(backend, task, batch, this::figures).over(log);
        return new Outcome(scale.unit() * means[0], means[1]);
    }

    private Objective objective(Node observations, Node next, Inputs inputs) {
        Function<String, Node> column = name -> inputs.of(name, batch.tensor(name));
        Node actions = column.apply(Columns.ACTIONS);
        Node encoded = trunk.encode(observations);
        Node nextActions = probe.action(next, PolicyProbe.column(batch, Columns.NEXT_MASKS, inputs), actions);
        Node goals = ValueLearning.target(
                column.apply(Columns.REWARDS),
                column.apply(Columns.DISCOUNTS),
                critic.of(target, trunk.encode(next), nextActions));
        Node criticLoss = Losses.squaredError(critic.of(online, encoded, actions), goals)
                .times(column.apply(Columns.WEIGHTS))
                .mean();
        Node cloning = Imitation.loss(
                        behaviour(encoded), task, PolicyProbe.column(batch, Columns.MASKS, inputs), actions)
                .mean();
        return Objective.minimize(criticLoss.plus(cloning), online, behaviour);
    }

    private List<Node> figures(Node observations, Inputs inputs) {
        Node logged = inputs.of(Columns.ACTIONS, batch.tensor(Columns.ACTIONS));
        Node masks = PolicyProbe.column(batch, Columns.MASKS, inputs);
        Node encoded = trunk.encode(observations);
        Node own = probe.action(observations, masks, logged);
        PolicyHead usual = behaviour(encoded);
        Node rarity = Imitation.loss(usual, task, masks, own)
                .minus(Imitation.loss(usual, task, masks, probe.mode(usual, masks, logged)));
        return List.of(
                critic.of(online, encoded, own).minus(critic.of(online, encoded, logged)),
                rarity.greater(StrictMath.log(RARE)).times(probe.differs(own, logged)));
    }

    private PolicyHead behaviour(Node encoded) {
        return new PolicyHeads(task, trunk, 0.5).head(behaviour, encoded, trunk.features(behaviour, encoded));
    }
}
