package dev.bellman.algo.reinforce;

import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.Shape;
import dev.bellman.nn.ActionScale;
import dev.bellman.nn.Initializers;
import dev.bellman.nn.Trunk;

/** The networks of all three methods: a policy, and unless there is no baseline, a value. */
record ActorCritic(PolicySettings settings, Task task, Trunk trunk) implements Algorithm {
    static final String FOR_IMAGES = """
            algorithm.shared_trunk: true
            algorithm.offset_rate: 0
            algorithm.entropy_weight: 0.01
            algorithm.network.hidden: [512]
            algorithm.optimizer.learning_rate: 0.00025
            """;

    /** The networks stated for one batch, and the parameters of both. The values, {@code [batch]}, are 0 without a baseline. */
    record Pass(PolicyHead head, Node values, Parameters parameters) {}

    ActorCritic(PolicySettings settings, Task task) {
        this(settings, task, new Trunk(task, settings.network()));
    }

    @Override
    public Learner learner(Resources resources) {
        return switch (settings) {
            case ReinforceSettings reinforce -> new EpisodeAgent(this, reinforce, resources);
            case A2cSettings a2c -> new RolloutAgent(this, RolloutAgent.Plan.of(a2c), resources);
            case PpoSettings ppo -> new RolloutAgent(this, RolloutAgent.Plan.of(ppo), resources);
        };
    }

    @Override
    public PolicyHead policy(Node observations) {
        return pass(observations).head();
    }

    @Override
    public double discount() {
        return settings.gamma();
    }

    Pass pass(Node observations) {
        Parameters parameters = new Parameters("agent");
        Parameters policy = parameters.child("policy");
        Node encoded = trunk.encode(observations);
        Node features = trunk.features(policy, encoded);
        // Small first outputs make the first policy nearly uniform.
        Node outputs = trunk.head(policy.child("head"), features, task.actionCount(), 0.01);
        PolicyHead head =
                switch (task.actions()) {
                    case Discrete _ -> new PolicyHead.Categorical(outputs);
                    case Box box -> gaussian(policy, outputs, new ActionScale(box));
                };
        int rows = observations.dim(0);
        if (!settings.baseline()) {
            return new Pass(head, Node.scalar(0).broadcast(Shape.of(rows)), parameters);
        }
        Parameters value = parameters.child("value");
        // Beside an offset, the network holds only the differences between states, which start small.
        double gain = settings.offsetRate() > 0 ? 0.01 : 1;
        Node valueFeatures = settings.sharedTrunk() ? features : trunk.features(value, encoded);
        return new Pass(
                head, trunk.head(value.child("head"), valueFeatures, 1, gain).reshape(rows), parameters);
    }

    private PolicyHead gaussian(Parameters policy, Node outputs, ActionScale scale) {
        Node logDeviations = policy.get(
                "log_deviation",
                Shape.of(task.actionCount()),
                Initializers.constant(StrictMath.log(settings.initialDeviation())));
        return new PolicyHead.Gaussian(
                scale.toActions(outputs), scale.toDistances(logDeviations.exp().repeatRows(outputs.dim(0))));
    }
}
