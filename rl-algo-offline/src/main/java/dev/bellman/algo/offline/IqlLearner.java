package dev.bellman.algo.offline;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.agent.Dataset;
import dev.bellman.api.agent.OfflineLearner;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.ActionValues;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.LogScale;
import dev.bellman.nn.Losses;
import dev.bellman.nn.Objective;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.SizedGraphs;
import dev.bellman.nn.Trunk;
import dev.bellman.nn.ValueLearning;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Implicit Q-learning. A state's value is an upper expectile of the critics' values of its logged actions, so no other action is ever
 * valued, and the policy clones the log with more weight on its better actions. One graph updates all four networks.
 */
final class IqlLearner implements OfflineLearner {
    /** The running mean square of the advantages. Dividing by its root frees the temperature of the rewards' scale. */
    private static final Variable MEAN_SQUARE = new Variable("advantages/mean_square", Shape.SCALAR);

    private static final double MEAN_SQUARE_RATE = 0.01;
    private static final List<String> TWINS = List.of("first", "second");

    private final IqlSettings settings;
    private final PolicyNetwork network;
    private final Resources resources;
    private final Parameters policy;
    private final Parameters value = new Parameters("value");
    private final Parameters critics = new Parameters("critics");
    private final Parameters targets = new Parameters("targets");
    private final Batch batch;
    private final Optimizer optimizer;
    private final SizedGraphs<Optimizer.Compiled> sizes;
    private final Routine moveTargets;
    private final Rng sampling;
    private @Nullable Dataset training;
    private LogScale scale = new LogScale(0, 1);

    IqlLearner(IqlSettings settings, PolicyNetwork network, Resources resources) {
        this.settings = settings;
        this.network = network;
        this.resources = resources;
        NetworkBackend backend = resources.backend();
        policy = network.parameters();
        batch = Dataset.allocate(network.task(), settings.batchSize()).select(name -> !name.equals(Columns.NEXT_MASKS));
        optimizer = new Optimizer(settings.optimizer(), backend, false);
        sizes = new SizedGraphs<>(
                network.task().observations(),
                batch.rows(),
                List.of(Columns.OBSERVATIONS, Columns.NEXT_OBSERVATIONS),
                (seen, inputs) -> optimizer.compile(
                        objective(
                                network.trunk().encode(seen.getFirst()),
                                network.trunk().encode(seen.getLast()),
                                inputs),
                        inputs));
        moveTargets = backend.compile(ValueLearning.follow(targets, critics, settings.targetMix()));
        Rng random = resources.random("weights");
        Stream.of(policy, value, critics).forEach(part -> part.initialize(backend, random));
        backend.compile(ValueLearning.follow(targets, critics, 1)).run();
        backend.write(MEAN_SQUARE, Tensor.scalar(1));
        sampling = resources.random("minibatches");
    }

    /** The squared error, weighted so that its minimum is that expectile of the targets. {@code errors} are targets less predictions. */
    static Node expectileLoss(Node errors, double expectile) {
        return errors.greater(0)
                .select(errors.filled(expectile), errors.filled(1 - expectile))
                .stopGradient()
                .times(errors.square());
    }

    /** The weights of advantage-weighted regression (Peng et al., 2019). */
    static Node advantageWeights(Node advantages, double inverseTemperature, double most) {
        return advantages
                .times(inverseTemperature)
                .min(StrictMath.log(most))
                .exp()
                .stopGradient();
    }

    @Override
    public void open(Dataset training, Dataset heldOut) {
        if (!training.hasRewards()) {
            throw new InvalidInputException(
                    "iql needs rewards, and the log has no column reward. Name the right one with data.reward, or use bc.");
        }
        this.training = training;
        LogScale.measure(
                training,
                network.task(),
                resources.random("statistics"),
                network.trunk().statistics(resources.backend()));
        scale = LogScale.of(training, settings.gamma(), resources.random("rewards"));
    }

    @Override
    public boolean sweep() {
        Objects.requireNonNull(training).sample(sampling, settings.gamma(), batch);
        scale.adjust(batch);
        optimizer.select(sizes.load(batch.tensor(Columns.OBSERVATIONS), batch.tensor(Columns.NEXT_OBSERVATIONS)));
        optimizer.step(updates());
        moveTargets.run();
        return false;
    }

    @Override
    public long updates() {
        return optimizer.steps();
    }

    @Override
    public Map<String, Double> metrics() {
        Map<String, Double> metrics = optimizer.metrics();
        metrics.computeIfPresent("train/mean_value", (_, output) -> scale.level() + scale.unit() * output);
        return metrics;
    }

    @Override
    public void publish() {
        optimizer.requireFinite();
    }

    @Override
    public void sync(State state) {
        state.sync("optimizer", optimizer);
        state.sync("sampling", sampling);
    }

    private Objective objective(Node observations, Node next, Inputs inputs) {
        Function<String, Node> column = name -> inputs.of(name, batch.tensor(name));
        ActionValues critic = new ActionValues(network.task(), network.trunk(), settings.network());
        Node actions = column.apply(Columns.ACTIONS);
        Node weights = column.apply(Columns.WEIGHTS);

        Node values = values(observations);
        Node advantages = TWINS.stream()
                .map(twin -> critic.of(targets.child(twin), observations, actions))
                .reduce(Node::min)
                .orElseThrow()
                .stopGradient()
                .minus(values);
        Node valueLoss = expectileLoss(advantages, settings.expectile()).mean();

        Node goals = ValueLearning.target(column.apply(Columns.REWARDS), column.apply(Columns.DISCOUNTS), values(next));
        Node criticLoss = TWINS.stream()
                .map(twin -> Losses.squaredError(critic.of(critics.child(twin), observations, actions), goals))
                .reduce(Node::plus)
                .orElseThrow()
                .times(weights)
                .mean();

        Node meanSquare = MEAN_SQUARE
                .read()
                .times(1 - MEAN_SQUARE_RATE)
                .plus(advantages.square().mean().times(MEAN_SQUARE_RATE));
        Node standardized = advantages.dividedBy(meanSquare.sqrt().plus(1e-8).broadcast(advantages.shape()));
        Node policyLoss = network.loss(policy, observations, actions, batch, inputs)
                .times(advantageWeights(standardized, settings.inverseTemperature(), settings.maxWeight()))
                .mean();

        return Objective.minimize(valueLoss.plus(criticLoss).plus(policyLoss), policy, value, critics)
                .assigning(MEAN_SQUARE, meanSquare)
                .reporting("train/value_loss", valueLoss)
                .reporting("train/critic_loss", criticLoss)
                .reporting("train/policy_loss", policyLoss)
                .reporting("train/mean_value", values.mean());
    }

    private Node values(Node encoded) {
        Trunk trunk = network.trunk();
        return trunk.head(value.child("head"), trunk.features(value, encoded), 1, 1)
                .reshape(encoded.dim(0));
    }
}
