package dev.bellman.algo.reinforce;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.ActionScale;
import dev.bellman.nn.DistributionGraph;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.Losses;
import dev.bellman.nn.Objective;
import dev.bellman.nn.PolicyHeads;
import dev.bellman.nn.PolicyLearning;
import dev.bellman.nn.RecordHeads;
import dev.bellman.nn.Recurrence;
import dev.bellman.nn.RolloutBuffer;
import dev.bellman.nn.Trunk;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The networks and the loss of all three methods: a policy, and unless there is no baseline, a value. */
record ActorCritic(PolicySettings settings, Task task, Trunk trunk) implements Algorithm {
    static final String FOR_IMAGES = """
            algorithm.shared_trunk: true
            algorithm.offset_rate: 0
            algorithm.entropy_weight: 0.01
            algorithm.network.hidden: [512]
            algorithm.optimizer.learning_rate: 0.00025
            """;

    static final String KL = "train/approx_kl";

    /** Under a narrow normal distribution a ratio could overflow. */
    private static final double LARGEST_LOG_RATIO = 20;

    /** The networks stated for one batch, and the parameters of both. The values, {@code [batch]}, are 0 without a baseline. */
    record Pass(PolicyHead head, Node values, Parameters parameters) {}

    ActorCritic(PolicySettings settings, Task task) {
        this(settings, task, new Trunk(task, settings.network()));
    }

    @Override
    public Learner learner(Resources resources) {
        return switch (settings) {
            case ReinforceSettings reinforce -> new EpisodeAgent(this, reinforce, resources);
            case A2cSettings a2c -> new RolloutAgent(this, RolloutAgent.Round.of(a2c), resources);
            case PpoSettings ppo -> new RolloutAgent(this, RolloutAgent.Round.of(ppo), resources);
        };
    }

    @Override
    public PolicyHead policy(Node observations) {
        Recurrence recurrence =
                Recurrence.step(observations.dim(0), settings.network().stateWidth());
        Parameters policy = new Parameters("agent").child("policy");
        Node encoded = trunk.encode(observations);
        return recurrence.wrap(head(policy, encoded, trunk.features(policy, encoded, recurrence)));
    }

    @Override
    public double discount() {
        return settings.gamma();
    }

    /** For one step of each row. A value network with a trunk of its own keeps its state after the policy's. */
    Recurrence step(int rows) {
        return Recurrence.step(
                rows,
                settings.network().stateWidth()
                        * (settings.baseline() && !settings.sharedTrunk() && !hasStateCritic() ? 2 : 1));
    }

    /** Whether the values come from a {@link StateCritic}, and are 0 in a {@link #pass}. */
    boolean hasStateCritic() {
        return settings.baseline() && task.criticState().isPresent();
    }

    Pass pass(Node observations, Recurrence recurrence) {
        Parameters parameters = new Parameters("agent");
        Parameters policy = parameters.child("policy");
        Node encoded = trunk.encode(observations);
        Node features = trunk.features(policy, encoded, recurrence);
        PolicyHead head = head(policy, encoded, features);
        int rows = observations.dim(0);
        if (!settings.baseline() || hasStateCritic()) {
            return new Pass(head, Node.scalar(0).broadcast(Shape.of(rows)), parameters);
        }
        Parameters value = parameters.child("value");
        Node valueFeatures = settings.sharedTrunk() ? features : trunk.features(value, encoded, recurrence);
        return new Pass(head, valueHead(value, valueFeatures), parameters);
    }

    Node valueHead(Parameters value, Node features) {
        // Beside an offset, the network holds only the differences between states, which start small.
        return trunk.head(value.child("head"), features, 1, settings.offsetRate() > 0 ? 0.01 : 1)
                .reshape(features.dim(0));
    }

    /**
     * The policy's loss, less a bonus for entropy, plus the value's loss. With a {@code clipRange}, a scalar, it is PPO's; without, the
     * plain policy gradient's.
     */
    Objective objective(
            Node observations,
            Recurrence recurrence,
            Batch minibatch,
            @Nullable Tensor clipRange,
            Tensor barrierWeight,
            Inputs inputs) {
        Function<String, Node> column = name -> inputs.of(name, minibatch.tensor(name));
        Pass pass = pass(observations, recurrence);
        Node actions = column.apply(Columns.ACTIONS);
        DistributionGraph policy =
                DistributionGraph.of(pass.head(), task, task.masked() ? column.apply(Columns.MASKS) : null, actions);
        Node logProbabilities = policy.logProbability(actions);
        Node advantages = column.apply(RolloutBuffer.ADVANTAGES);
        Node weights = column.apply(Columns.WEIGHTS);
        UnaryOperator<Node> mean = rows -> rows.times(weights).sum();

        Map<String, Node> metrics = new TreeMap<>();
        Node loss;
        if (clipRange == null) {
            loss = mean.apply(PolicyLearning.policyGradientLoss(logProbabilities, advantages));
            metrics.put("train/policy_loss", loss);
        } else {
            Node logRatios = logProbabilities.minus(column.apply(RolloutBuffer.LOG_PROBABILITIES));
            Node ratios = logRatios.min(LARGEST_LOG_RATIO).exp();
            Node clip = inputs.of("clip_range", clipRange);
            loss = mean.apply(PolicyLearning.clippedLoss(ratios, advantages, clip));
            Node changes = ratios.minus(1);
            metrics.put("train/policy_gradient_loss", loss);
            metrics.put(KL, mean.apply(changes.minus(logRatios)));
            metrics.put("train/clip_fraction", mean.apply(changes.abs().greater(clip.broadcast(ratios.shape()))));
        }
        Node entropyLoss = mean.apply(policy.entropy()).negate();
        metrics.put("train/entropy_loss", entropyLoss);
        if (settings.entropyWeight() > 0) {
            loss = loss.plus(entropyLoss.times(settings.entropyWeight()));
        }
        Optional<Node> barrier = policy.logBarrier();
        if (settings.scaleRewards() && barrier.isPresent()) {
            loss = loss.plus(mean.apply(barrier.get()).times(inputs.of("barrier_weight", barrierWeight)));
        }
        // Far outside its box, every sample is clipped to the same action, and nothing else would pull the mean back.
        Optional<Node> excess = policy.excess();
        if (settings.boundsWeight() > 0 && excess.isPresent()) {
            loss = loss.plus(mean.apply(excess.get()).times(settings.boundsWeight()));
        }
        if (settings.baseline()) {
            Node values = hasStateCritic()
                    ? StateCritic.values(this, pass.parameters(), column.apply(Columns.CRITIC_STATES))
                    : pass.values();
            Node valueLoss = mean.apply(Losses.squaredError(values, column.apply(Columns.RETURNS)));
            metrics.put("train/value_loss", valueLoss);
            loss = loss.plus(valueLoss.times(settings.valueWeight()));
        }
        metrics.put("train/loss", loss);
        return new Objective(loss, pass.parameters().variables(), metrics, List.of(), List.of());
    }

    /** What keeps the deviations of continuous actions within bounds: an entropy bonus would raise an idle one for ever. */
    Optional<Graph> deviationBounds() {
        if (task.actions() instanceof RecordSpace) {
            return Optional.of(recordHeads()
                            .deviationBounds(
                                    new Parameters("agent").child("policy").child("parts")))
                    .filter(bounds -> !bounds.isEmpty())
                    .map(bounds -> new Graph(List.of(), bounds));
        }
        if (!(task.actions() instanceof Box box)) {
            return Optional.empty();
        }
        Variable logs =
                new Variable("agent/policy/log_deviation", Shape.of(box.shape().size()));
        Node bounded = new ActionScale(box).boundLogDeviations(logs.read(), settings.initialDeviation());
        return Optional.of(new Graph(List.of(), List.of(new Update.Assign(logs, bounded))));
    }

    private PolicyHead head(Parameters policy, Node encoded, Node features) {
        return new PolicyHeads(task, trunk, settings.initialDeviation()).head(policy, encoded, features);
    }

    private RecordHeads recordHeads() {
        return new RecordHeads(trunk, task.parts().orElseThrow(), settings.initialDeviation());
    }
}
