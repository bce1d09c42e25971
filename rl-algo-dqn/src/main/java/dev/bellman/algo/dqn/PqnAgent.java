package dev.bellman.algo.dqn;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.PartMasks;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.AdvantageEstimator;
import dev.bellman.nn.Categorical;
import dev.bellman.nn.CompiledPolicy;
import dev.bellman.nn.Distribution;
import dev.bellman.nn.Forward;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.ObservationStatistics;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.RewardScale;
import dev.bellman.nn.RewardUnit;
import dev.bellman.nn.RolloutBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Every copy acts epsilon-greedily for a fixed number of steps, and then the agent learns from them all. */
final class PqnAgent implements Agent {
    /** At its whole rate the offset would jump with each huge reward, and the actions that are taken most would pay for it. */
    private static final float HEAVY_TAIL_OFFSET_SHARE = 0.05f;

    private final PqnSettings settings;
    private final int copies;
    private final int length;
    private final NetworkBackend backend;
    private final CompiledPolicy policy;
    private final CompiledPolicy.Chooser chooser = this::choose;
    private final Forward nextValues;
    private final Explorer explorer;
    private final Batch estimates;
    private final RolloutBuffer rollout;
    private final Batch minibatch;
    private final Tensor offsetShare = Tensor.scalar(1);
    private final Optimizer optimizer;
    private final Rng shuffling;
    private final ObservationStatistics statistics;
    private final RewardScale rewardScale;
    private long steps;

    PqnAgent(Pqn pqn, Resources resources) {
        Task task = pqn.task();
        settings = pqn.settings();
        copies = task.copies();
        length = Shape.of(settings.rolloutSteps(), copies).size();
        backend = resources.backend();
        policy = new CompiledPolicy(
                backend,
                task,
                observations ->
                        new CompiledPolicy.Outputs(pqn.head(observations, UnaryOperator.identity()), List.of()));
        nextValues = new Forward(backend, task, policy.state().reached(), pqn::values);
        estimates = RolloutBuffer.estimates(copies)
                .select(name -> !name.equals(RolloutBuffer.LOG_PROBABILITIES))
                .with(RolloutBuffer.STATES, policy.state().previous());
        rollout = new RolloutBuffer(
                Transitions.allocate(task).columns().with(estimates),
                length,
                settings.network().sequenceLength(Math.min(settings.rolloutSteps(), settings.batchSize())));
        minibatch = rollout.newMinibatch(Math.min(settings.batchSize(), length));

        Parameters parameters = new Parameters(QNetwork.ONLINE);
        Inputs inputs = new Inputs();
        optimizer = new Optimizer(
                settings.optimizer(),
                pqn.objective(parameters, rollout.recurrence(minibatch, inputs), minibatch, offsetShare, inputs),
                inputs,
                backend);

        parameters.initialize(backend, resources.random("weights"));
        backend.write(RewardUnit.UNIT, Tensor.scalar(1));

        explorer = new Explorer(task, settings.explorationHoldSteps(), resources.random("exploration"));
        shuffling = resources.random("minibatches");
        statistics = pqn.network().trunk().statistics(backend);
        rewardScale = new RewardScale(copies, 0);
    }

    @Override
    public void act(Tensor observations, @Nullable Tensor masks, Tensor actions) {
        policy.act(observations, masks, actions, PartMasks.NONE, _ -> true, chooser);
    }

    @Override
    public void act(Tensor observations, @Nullable Tensor masks, Tensor actions, PartMasks partMasks, boolean[] idle) {
        policy.act(observations, masks, actions, PartMasks.NONE, row -> !idle[row], chooser);
    }

    @Override
    public Batch notes() {
        return estimates
                .select(RolloutBuffer.VALUES::equals)
                .with(policy.state().notes(copies));
    }

    @Override
    public void observe(Transitions transitions) {
        steps += transitions.count();
        statistics.add(transitions);
        if (settings.scaleRewards()) {
            rewardScale.add(transitions);
        }
        explorer.releaseEnded(transitions);
        policy.state().resetEnded(transitions);
        rollout.collect(transitions, estimates, length, this::bestNextValues, this::update);
    }

    @Override
    public void finish() {
        if (updates() == 0 && rollout.size() > copies) {
            rollout.cutShort(copies);
            update();
        }
    }

    @Override
    public @Nullable Tensor recurrentState() {
        return policy.state().current();
    }

    @Override
    public long updates() {
        return optimizer.steps();
    }

    @Override
    public Map<String, Double> metrics() {
        Map<String, Double> metrics = optimizer.metrics();
        metrics.put("rollout/exploration_rate", settings.epsilon().at(steps));
        return metrics;
    }

    @Override
    public void publish() {
        optimizer.requireFinite();
    }

    @Override
    public void sync(State state) {
        steps = state.sync("steps", steps);
        state.sync("exploration", explorer);
        policy.state().sync(state);
        state.sync("shuffling", shuffling);
        state.sync("observations", statistics);
        state.sync("rewards", rewardScale);
        state.sync("optimizer", optimizer);
        state.sync("rollout", rollout);
        if (rollout.size() >= length) {
            throw new InvalidInputException(
                    "The stored state does not fit these settings: its rollout is longer than they allow");
        }
    }

    private void choose(Distribution values, int copy, int unusedPart, @Nullable Tensor masks, Tensor actions) {
        Tensor scores = ((Categorical) values).scores();
        int action = explorer.action(copy, masks, settings.epsilon().at(steps));
        actions.ints()[copy] = action == Explorer.GREEDY ? Choices.best(scores, masks, copy) : action;
        estimates.floats(RolloutBuffer.VALUES)[copy] = bestValue(scores, masks, copy);
    }

    private IntToDoubleFunction bestNextValues(Transitions transitions) {
        Tensor scores = nextValues.apply(transitions.nextObservations());
        return copy -> bestValue(scores, transitions.nextMasks(), copy);
    }

    private static float bestValue(Tensor scores, @Nullable Tensor masks, int copy) {
        return scores.floats()[copy * scores.rowSize() + Choices.best(scores, masks, copy)];
    }

    private void update() {
        statistics.refresh();
        double spread = scaleRewards();
        offsetShare.floats()[0] = rewardScale.isHeavyTailed() ? HEAVY_TAIL_OFFSET_SHARE : 1;
        estimateReturns();
        int size = rollout.size();
        for (int epoch = 0; epoch < settings.epochs(); epoch++) {
            rollout.shuffle(shuffling);
            for (int from = 0; from < size; from += minibatch.rows()) {
                rollout.fill(minibatch, from, minibatch.rows());
                optimizer.step(steps, spread);
            }
        }
        rollout.clear();
    }

    /** Brings the rollout's rewards to reward units, and returns how many times as large as usual they are. */
    private double scaleRewards() {
        if (!settings.scaleRewards()) {
            return 1;
        }
        float unit = rewardScale.unit();
        backend.write(RewardUnit.UNIT, Tensor.scalar(unit));
        float[] rewards = rollout.columns().floats(Columns.REWARDS);
        double squares = 0;
        for (int row = 0; row < rollout.size(); row++) {
            rewards[row] = (float) (rewardScale.adjust(rewards[row]) / unit);
            squares += (double) rewards[row] * rewards[row];
        }
        return Math.sqrt(squares / rollout.size());
    }

    /** With the best legal action's value as a state's, an advantage plus that value is the return of Peng's Q(lambda). */
    private void estimateReturns() {
        float[] advantages = rollout.estimate(new AdvantageEstimator(settings.gamma(), settings.lambda(), copies));
        float[] bestValues = rollout.columns().floats(RolloutBuffer.VALUES);
        float[] returns = rollout.columns().floats(Columns.RETURNS);
        for (int row = 0; row < rollout.size(); row++) {
            returns[row] = advantages[row] + bestValues[row];
        }
    }
}
