package dev.bellman.algo.sac;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.space.Box;
import dev.bellman.api.tensor.Shape;
import dev.bellman.nn.ActionScale;
import dev.bellman.nn.Initializers;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.Objective;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.OptimizerSettings;
import dev.bellman.nn.PolicyHeads;
import dev.bellman.nn.RewardUnit;
import dev.bellman.nn.SoftLearning;
import dev.bellman.nn.ValueLearning;
import dev.bellman.nn.ValueOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * The compiled updates on a batch of transitions: of the critics and their targets, then of the policy and the temperature. The policy
 * climbs the critics as their step left them, so the two cannot be one graph.
 */
final class SacUpdate implements Stateful {
    /** What the policy's latest step measured, for the temperature's. As a variable it need not pass through the host. */
    private static final Variable ENTROPY = new Variable("entropy", Shape.SCALAR);

    /** Actions {@code [batch, actions]} drawn from the policy, through which its gradient flows, and their log-probabilities. */
    private record Draw(Node actions, Node logProbabilities) {}

    private final Sac sac;
    private final SacSettings settings;
    private final Resources resources;
    private final Parameters policy = new Parameters(Sac.POLICY);
    private final Parameters critics = new Parameters("critics");
    private final Parameters targets = new Parameters("targets");
    private final Parameters temperature = new Parameters("temperature");
    private final Inputs inputs = new Inputs();
    private final Noise criticNoise = new Noise("critic_noise", inputs);
    private final Noise policyNoise = new Noise("policy_noise", inputs);
    private final Node logTemperature;
    private final Node errors;
    private final Optimizer criticOptimizer;
    private final Optimizer policyOptimizer;
    private final Optimizer temperatureOptimizer;
    private final Routine copyTargets;
    private final Routine moveTargets;

    /** Also gives the networks their first weights. */
    SacUpdate(Sac sac, ReplayBatch batch, Resources resources) {
        this.sac = sac;
        this.resources = resources;
        settings = sac.settings();
        NetworkBackend backend = resources.backend();
        logTemperature =
                temperature.get("log", Shape.SCALAR, Initializers.constant(StrictMath.log(settings.temperature())));
        Node observations = sac.trunk().encode(inputs.of("observations", batch.observations()));

        Objective criticObjective = criticObjective(observations, batch);
        errors = criticObjective.outputs().getFirst();
        criticOptimizer = new Optimizer(settings.optimizer(), criticObjective, inputs, backend);
        policyOptimizer = new Optimizer(settings.optimizer(), policyObjective(observations), inputs, backend);
        temperatureOptimizer = new Optimizer(
                OptimizerSettings.adam(settings.temperatureRate()), temperatureObjective(), inputs, backend);
        copyTargets = backend.compile(ValueLearning.follow(targets, critics, 1));
        moveTargets = backend.compile(ValueLearning.follow(targets, critics, settings.targetMix()));
        initialize();
    }

    /** Learns from the present batch; {@code time} and {@code spread} are those of {@link Optimizer#step(long, double)}. */
    void step(long time, double spread, RandomGenerator random) {
        criticNoise.draw(random);
        criticOptimizer.step(time, spread);
        moveTargets.run();
        if (steps() % settings.policyEveryUpdates() == 0 && time >= settings.criticWarmupSteps()) {
            policyNoise.draw(random);
            policyOptimizer.step(time);
            temperatureOptimizer.step(time);
        }
    }

    /** The number of the critics' updates. */
    long steps() {
        return criticOptimizer.steps();
    }

    /** The size of each row's TD error in the latest step, as a mean over the critics. */
    float[] errors() {
        criticOptimizer.requireFinite();
        return criticOptimizer.result(errors).floats();
    }

    void requireFinite() {
        optimizers().forEach(Optimizer::requireFinite);
    }

    /** Where the optimizers have a tag in common, such as the learning rate, it is the critics'. */
    Map<String, Double> metrics() {
        Map<String, Double> metrics = new TreeMap<>();
        optimizers().forEach(optimizer -> optimizer.metrics().forEach(metrics::putIfAbsent));
        return metrics;
    }

    /** Goes back to the first weights. */
    void restart() {
        initialize();
        optimizers().forEach(optimizer -> optimizer.rescale(0));
    }

    @Override
    public void sync(State state) {
        state.sync("critics", criticOptimizer);
        state.sync("policy", policyOptimizer);
        state.sync("temperature", temperatureOptimizer);
    }

    private Objective criticObjective(Node observations, ReplayBatch batch) {
        Node next = sac.trunk().encode(inputs.of("next_observations", batch.nextObservations()));
        Draw nextDraw = draw(next, criticNoise);
        List<Node> nextValues = sac.values(targets, next, nextDraw.actions(), criticNoise);
        Node goals = ValueLearning.target(
                RewardUnit.toUnits(inputs.of("returns", batch.returns())),
                inputs.of("discounts", batch.discounts()),
                SoftLearning.softValue(smaller(nextValues), nextDraw.logProbabilities(), logTemperature.exp()));

        Node actions = new ActionScale((Box) sac.task().actions()).toUnits(inputs.of("actions", batch.actions()));
        List<Node> values = sac.values(critics, observations, actions, criticNoise);
        List<Node> differences = values.stream().map(goals::minus).toList();
        Node weights = inputs.of("weights", batch.weights());
        Node loss = mean(differences.stream().map(Node::square).toList())
                .times(weights)
                .mean();
        Objective objective = Objective.minimize(loss, critics)
                .reporting("train/mean_value", RewardUnit.toRewards(mean(values).mean()))
                .returning(mean(differences.stream().map(Node::abs).toList()));
        ValueOffset offset = new ValueOffset(settings.offsetRate());
        for (int i = 0; i < differences.size(); i++) {
            objective = offset.follow(
                    objective,
                    Sac.twins(critics).get(i),
                    differences.get(i).times(weights).mean());
        }
        return objective;
    }

    private Objective policyObjective(Node observations) {
        Draw draw = draw(observations, policyNoise);
        List<Node> values = sac.values(critics, observations, draw.actions(), policyNoise);
        Node value =
                switch (settings.policyValue()) {
                    case MIN -> smaller(values);
                    case MEAN -> mean(values);
                };
        Node loss = SoftLearning.softValue(value, draw.logProbabilities(), logTemperature.exp())
                .mean()
                .negate();
        Node entropy = draw.logProbabilities().mean().negate();
        return Objective.minimize(loss, policy)
                .reporting("train/policy_loss", loss)
                .reporting("train/entropy", entropy)
                .assigning(ENTROPY, entropy);
    }

    private Objective temperatureObjective() {
        double target = settings.targetEntropy() * sac.task().actionCount();
        return Objective.minimize(SoftLearning.temperatureLoss(logTemperature, ENTROPY.read(), target), temperature)
                .reporting("train/temperature", logTemperature.exp());
    }

    private Draw draw(Node observations, Noise source) {
        PolicyHeads.Normal normal = sac.normal(policy, observations);
        Node noise = source.normal(normal.means().shape());
        Node draws = normal.means().plus(normal.logDeviations().exp().times(noise));
        return new Draw(draws.tanh(), SoftLearning.squashedLogProbability(draws, noise, normal.logDeviations()));
    }

    private void initialize() {
        Rng random = resources.random("weights");
        Stream.of(policy, critics, temperature).forEach(part -> part.initialize(resources.backend(), random));
        copyTargets.run();
    }

    private List<Optimizer> optimizers() {
        return List.of(criticOptimizer, policyOptimizer, temperatureOptimizer);
    }

    private static Node smaller(List<Node> twins) {
        return twins.getFirst().min(twins.getLast());
    }

    private static Node mean(List<Node> twins) {
        return twins.getFirst().plus(twins.getLast()).times(0.5);
    }
}
