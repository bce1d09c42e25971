package dev.bellman.algo.reinforce;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.PartMasks;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.AdvantageEstimator;
import dev.bellman.nn.AdvantageScale;
import dev.bellman.nn.CompiledPolicy;
import dev.bellman.nn.Forward;
import dev.bellman.nn.ObservationStatistics;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.PolicyLearning;
import dev.bellman.nn.Recurrence;
import dev.bellman.nn.RewardScale;
import dev.bellman.nn.RolloutBuffer;
import dev.bellman.nn.SizedGraphs;
import dev.bellman.nn.ValueOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** What the three methods share: sampling actions, estimating each step's value, and turning rewards into advantages. */
abstract sealed class OnPolicyAgent implements Agent permits EpisodeAgent, RolloutAgent {
    private static final String OUTPUTS = "value_outputs";
    private static final double UNIT_JUMP = 2;
    private static final double LEAST_VALUE_SCALE = 0.02;
    private static final double VALUE_SCALE_RATE = 0.05;

    /** Where rare rewards decide, a policy that is already certain would take too long to learn of them. */
    private static final float BARRIER_WEIGHT = 0.002f;

    private final Tensor barrierWeight = Tensor.scalar(0);

    /** What the networks made of each copy's latest step. */
    final Batch estimates;

    /** The value network's outputs, kept apart from the offset and the scale, which may move before their steps are observed. */
    private final Batch notes;

    private final Task task;
    private final PolicySettings settings;

    private final Forward valuing;
    private final @Nullable StateCritic critic;
    private final CompiledPolicy policy;
    private final CompiledPolicy.Chooser sampler;
    private final Optional<Routine> boundDeviations;
    private final CriticWarmup warmup;
    private final Rng random;
    private final ObservationStatistics statistics;
    private final RewardScale rewardScale;
    private final AdvantageScale advantageScale = new AdvantageScale();
    private long steps;
    private float unit = 1;
    private float offset;

    /** What an output of 1 from the value network stands for. */
    private float valueScale = 1;

    private double explainedVariance;

    /** Also gives the networks their first weights. */
    OnPolicyAgent(ActorCritic algorithm, Resources resources) {
        NetworkBackend backend = resources.backend();
        task = algorithm.task();
        settings = algorithm.settings();
        policy = new CompiledPolicy(backend, task, observations -> {
            Recurrence recurrence = algorithm.step(task.copies());
            ActorCritic.Pass pass = algorithm.pass(observations, recurrence);
            return new CompiledPolicy.Outputs(recurrence.wrap(pass.head()), List.of(pass.values()));
        });
        estimates = RolloutBuffer.estimates(task.copies())
                .with(RolloutBuffer.STATES, policy.state().previous());
        notes = estimates
                .select(RolloutBuffer.LOG_PROBABILITIES::equals)
                .withFloats(OUTPUTS)
                .with(policy.state().notes(task.copies()));
        valuing = new Forward(
                backend,
                task,
                policy.state().reached(),
                (observations, recurrence) ->
                        algorithm.pass(observations, recurrence).values());
        Parameters parameters = algorithm
                .pass(task.observations().input("observations", 1), algorithm.step(1))
                .parameters();
        parameters.initialize(backend, resources.random("weights"));
        warmup = new CriticWarmup(settings, backend, parameters.variables());
        critic = algorithm.hasStateCritic() ? new StateCritic(algorithm, resources) : null;
        boundDeviations = algorithm.deviationBounds().map(backend::compile);
        random = resources.random("actions");
        sampler = (distribution, row, _, masks, actions) -> distribution.sample(row, masks, random, actions);
        statistics = algorithm.trunk().statistics(backend);
        rewardScale = new RewardScale(task.copies(), settings.gamma());
    }

    abstract Optimizer optimizer();

    /** A minibatch from it has at most {@code consecutive} steps of one copy in a row. */
    final RolloutBuffer newBuffer(int capacity, int consecutive) {
        return new RolloutBuffer(
                Transitions.allocate(task.withCopies(1)).columns().with(estimates.resized(1)),
                capacity,
                settings.network().sequenceLength(consecutive));
    }

    /** Buffers for an update to read, but for the observations, which {@link #compileUpdate} feeds. */
    static Batch newMinibatch(RolloutBuffer buffer, int rows) {
        return buffer.newMinibatch(rows).select(name -> !name.equals(Columns.OBSERVATIONS));
    }

    /** Compiles the update on a minibatch. Calling the result readies the optimizer for the rows that the buffer last filled it with. */
    final Runnable compileUpdate(
            ActorCritic algorithm,
            RolloutBuffer buffer,
            Batch minibatch,
            @Nullable Tensor clipRange,
            Optimizer optimizer) {
        SizedGraphs<Optimizer.Compiled> sizes = SizedGraphs.of(
                task.observations(),
                minibatch.rows(),
                (observations, inputs) -> optimizer.compile(
                        algorithm.objective(
                                observations,
                                buffer.recurrence(minibatch, inputs),
                                minibatch,
                                clipRange,
                                barrierWeight,
                                inputs),
                        inputs));
        return () -> optimizer.select(sizes.load(buffer.columns().tensor(Columns.OBSERVATIONS), buffer.filledRows()));
    }

    @Override
    public final void act(Tensor observations, @Nullable Tensor masks, Tensor actions) {
        act(observations, masks, actions, PartMasks.NONE);
    }

    @Override
    public final void act(Tensor observations, @Nullable Tensor masks, Tensor actions, PartMasks partMasks) {
        decide(observations, masks, actions, partMasks, _ -> true);
    }

    @Override
    public final void act(
            Tensor observations, @Nullable Tensor masks, Tensor actions, PartMasks partMasks, boolean[] idle) {
        decide(observations, masks, actions, partMasks, row -> !idle[row]);
        noteLogProbabilities(actions, row -> !idle[row]);
    }

    @Override
    public final Batch notes() {
        return notes;
    }

    private void decide(
            Tensor observations, @Nullable Tensor masks, Tensor actions, PartMasks partMasks, IntPredicate deciding) {
        policy.act(observations, masks, actions, partMasks, deciding, sampler);
        float[] acted = policy.other(0).floats();
        System.arraycopy(acted, 0, notes.floats(OUTPUTS), 0, task.copies());
    }

    private void noteLogProbabilities(Tensor actions, IntPredicate deciding) {
        float[] logProbabilities = notes.floats(RolloutBuffer.LOG_PROBABILITIES);
        for (int copy = 0; copy < logProbabilities.length; copy++) {
            if (deciding.test(copy)) {
                logProbabilities[copy] = policy.logProbability(copy, actions);
            }
        }
    }

    /** Counts a round's steps, and completes their {@link #estimates} but for the ends of traces. */
    final void estimateStep(Transitions transitions) {
        if (transitions.idle() == null) {
            noteLogProbabilities(transitions.actions(), _ -> true);
        }
        steps += transitions.count();
        statistics.add(transitions);
        if (settings.scaleRewards()) {
            rewardScale.add(transitions);
        }
        float[] outputs = critic == null ? notes.floats(OUTPUTS) : critic.observe(transitions);
        float[] estimated = estimates.floats(RolloutBuffer.VALUES);
        for (int copy = 0; copy < estimated.length; copy++) {
            estimated[copy] = offset + valueScale * outputs[copy];
        }
        policy.state().resetEnded(transitions);
    }

    final IntToDoubleFunction nextValues(Transitions transitions) {
        float[] outputs =
                critic == null ? valuing.apply(transitions.nextObservations()).floats() : critic.next(transitions);
        return copy -> offset + valueScale * outputs[copy];
    }

    /**
     * Begins a round of learning: fills the buffer's advantages and returns, and brings the scales and the {@link ValueOffset} up to date.
     *
     * @param handover the share of the network's mean output that the offset takes over, beside the mean advantage
     * @return how far the offset moved
     */
    final float beginRound(RolloutBuffer buffer, AdvantageEstimator estimator, double handover) {
        warmup.beginRound(steps - buffer.size());
        refreshScales();
        int size = buffer.size();
        float[] rewards = buffer.columns().floats(Columns.REWARDS);
        for (int i = 0; i < size; i++) {
            rewards[i] = (float) (rewardScale.adjust(rewards[i]) / unit);
        }
        float[] advantages = buffer.estimate(estimator);
        float[] estimated = buffer.columns().floats(RolloutBuffer.VALUES);
        float before = offset;
        // Of a single step's error, the offset would leave the network nothing to learn from.
        if (settings.baseline() && size > 1) {
            double networkLevel = PolicyLearning.mean(estimated, size) - offset;
            offset = new ValueOffset(settings.offsetRate())
                    .follow(offset, PolicyLearning.mean(advantages, size) + handover * networkLevel);
        }
        float[] returns = buffer.columns().floats(Columns.RETURNS);
        for (int i = 0; i < size; i++) {
            returns[i] = advantages[i] + estimated[i] - offset;
        }
        explainedVariance = PolicyLearning.explainedVariance(returns, advantages, size);
        if (settings.standardizeValues() && settings.scaleRewards() && size > 1) {
            standardize(returns, size);
        }
        if (settings.scaleRewards()) {
            advantageScale.add(advantages, size);
        }
        return offset - before;
    }

    /** Normalises a batch's advantages if the settings say so, and returns their {@link #spread}. */
    final double normalize(Batch batch, int count) {
        float[] advantages = batch.floats(RolloutBuffer.ADVANTAGES);
        double spread = spread(batch, count);
        if (settings.normalizeAdvantages() && settings.scaleRewards()) {
            advantageScale.normalize(advantages, count);
        } else if (settings.normalizeAdvantages()) {
            PolicyLearning.normalize(advantages, count);
        }
        return spread;
    }

    /** How many times as widely a batch's advantages spread as usual. */
    final double spread(Batch batch, int count) {
        return settings.scaleRewards() ? advantageScale.spread(batch.floats(RolloutBuffer.ADVANTAGES), count) : 1;
    }

    @Override
    public final void adoptPolicy() {
        warmup.widenDeviations(0);
    }

    /** Whether only the value network is learning. */
    final boolean warmsUp() {
        return warmup.holdsPolicy();
    }

    final void endRound() {
        warmup.endRound(steps);
        boundDeviations.ifPresent(Routine::run);
        optimizer().requireFinite();
    }

    @Override
    public final @Nullable Tensor recurrentState() {
        return policy.state().current();
    }

    final long steps() {
        return steps;
    }

    @Override
    public final long updates() {
        return optimizer().steps();
    }

    @Override
    public final Map<String, Double> metrics() {
        Map<String, Double> metrics = optimizer().metrics();
        if (updates() > 0) {
            metrics.put("train/explained_variance", explainedVariance);
        }
        return metrics;
    }

    @Override
    public final void publish() {
        optimizer().requireFinite();
    }

    @Override
    public void sync(State state) {
        State actor = state.child("actor");
        steps = actor.sync("steps", steps);
        offset = actor.sync("offset", offset);
        explainedVariance = actor.sync("explained_variance", explainedVariance);
        actor.sync("random", random);
        policy.state().sync(actor);
        actor.sync("observations", statistics);
        actor.sync("rewards", rewardScale);
        actor.sync("advantages", advantageScale);
        unit = state.format() == 1 ? rewardScale.unit() : actor.sync("unit", unit);
        if (actor.has("value_scale")) {
            valueScale = actor.sync("value_scale", valueScale);
        }
        if (critic != null) {
            state.sync("critic", critic);
        }
        state.sync("optimizer", optimizer());
    }

    /** The scale moves a little in each round, since all values move with it. */
    private void standardize(float[] returns, int size) {
        double squares = 0;
        for (int i = 0; i < size; i++) {
            squares += (double) returns[i] * returns[i];
        }
        double wanted = Math.clamp(Math.sqrt(squares / size), LEAST_VALUE_SCALE, 1);
        valueScale = updates() == 0
                ? (float) wanted
                : valueScale * (float) StrictMath.pow(wanted / valueScale, VALUE_SCALE_RATE);
        for (int i = 0; i < size; i++) {
            returns[i] /= valueScale;
        }
    }

    private void refreshScales() {
        statistics.refresh();
        if (critic != null) {
            critic.refresh();
        }
        float before = unit;
        unit = rewardScale.unit();
        // A rare reward that begins to count must be able to undo what was learned without it.
        if (unit > UNIT_JUMP * before && updates() > 0) {
            optimizer().rescale(before / unit);
        }
        barrierWeight.floats()[0] = rewardScale.isHeavyTailed() ? BARRIER_WEIGHT : 0;
    }
}
