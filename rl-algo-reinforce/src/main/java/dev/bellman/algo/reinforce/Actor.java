package dev.bellman.algo.reinforce;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.AdvantageEstimator;
import dev.bellman.nn.AdvantageScale;
import dev.bellman.nn.Forward;
import dev.bellman.nn.ObservationStatistics;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.PolicyLearning;
import dev.bellman.nn.RewardScale;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Acts by sampling from the policy, and writes down each step with what the networks thought of it. */
final class Actor implements Stateful {
    private static final double UNIT_JUMP = 2;

    /** Where rare rewards decide, a policy that is already certain would take too long to learn of them. */
    private static final float BARRIER_WEIGHT = 0.002f;

    final Tensor barrierWeight = Tensor.scalar(0);

    private final PolicySettings settings;
    private final Node observationsInput;
    private final List<Node> headOutputs;
    private final Node values;
    private final Routine acting;
    private final Forward valuing;
    private final Sampler sampler;
    private final Rng random;
    private final ObservationStatistics statistics;
    private final RewardScale rewardScale;
    private final AdvantageScale advantageScale = new AdvantageScale();
    private final Deviations deviations;
    private final float[] actedValues;
    private float @Nullable [] nextValues;
    private long steps;
    private float unit = 1;
    private double explainedVariance;

    /**
     * The level common to all values, to which the value network adds. Left to the network, a level far from 0 grows with the
     * distance from familiar states, so where every step costs, the agent shuns all that is new.
     */
    private float offset;

    /** Also gives the networks their first weights. */
    Actor(ActorCritic algorithm, Resources resources) {
        Task task = algorithm.task();
        NetworkBackend backend = resources.backend();
        settings = algorithm.settings();
        observationsInput = task.observations().input("observations", task.copies());
        ActorCritic.Pass pass = algorithm.pass(observationsInput);
        headOutputs = pass.head().outputs();
        values = pass.values();
        acting = backend.compile(
                new Graph(Stream.concat(headOutputs.stream(), Stream.of(values)).toList(), List.of()));
        valuing = new Forward(backend, observationsInput, _ -> values);
        pass.parameters().initialize(backend, resources.random("weights"));
        sampler = Sampler.of(task);
        deviations = new Deviations(algorithm, backend);
        random = resources.random("actions");
        statistics = algorithm.trunk().statistics(backend);
        rewardScale = new RewardScale(task.copies(), settings.gamma());
        actedValues = new float[task.copies()];
    }

    void act(Tensor observations, @Nullable Tensor masks, Tensor actions) {
        acting.bind(observationsInput, observations);
        acting.run();
        sampler.draw(acting, headOutputs, masks, random, actions);
        System.arraycopy(acting.result(values).floats(), 0, actedValues, 0, actedValues.length);
    }

    /** Takes note of a step of all copies, before they are recorded. */
    void observe(Transitions transitions) {
        steps += transitions.size();
        nextValues = null;
        statistics.add(transitions.observations());
        if (settings.scaleRewards()) {
            rewardScale.add(transitions);
        }
    }

    /** Adds one copy's step to {@code table}. If {@code cut}, its trace stops here even though its episode may go on. */
    void record(Transitions transitions, int copy, boolean cut, Steps table) {
        int row = table.addRow();
        table.observations.setRow(row, transitions.observations(), copy);
        if (table.masks != null) {
            table.masks.setRow(row, Objects.requireNonNull(transitions.masks()), copy);
        }
        table.actions.setRow(row, transitions.actions(), copy);
        table.logProbabilities[row] = sampler.logProbability(transitions.actions(), copy);
        table.rewards[row] = transitions.rewards()[copy];
        table.values[row] = offset + actedValues[copy];
        table.ends[row] = cut || transitions.ended(copy);
        table.endValues[row] =
                table.ends[row] && !transitions.terminated()[copy] ? offset + nextValues(transitions)[copy] : 0;
    }

    /**
     * Begins a round of learning: fills the targets of {@code table}, and brings the scales and the offset up to date.
     *
     * @param handover the share of the network's mean output that the offset takes over, beside the mean advantage
     */
    void estimate(Steps table, AdvantageEstimator estimator, double handover, Targets targets, Optimizer optimizer) {
        statistics.refresh();
        float before = unit;
        unit = rewardScale.unit();
        // A rare reward that begins to count must be able to undo what was learned without it.
        if (unit > UNIT_JUMP * before && optimizer.steps() > 0) {
            optimizer.rescale(before / unit);
        }
        barrierWeight.floats()[0] = rewardScale.isHeavyTailed() ? BARRIER_WEIGHT : 0;
        float[] advantages = targets.advantages();
        float[] returns = targets.returns();
        for (int i = 0; i < table.size(); i++) {
            table.rewards[i] = (float) (rewardScale.adjust(table.rewards[i]) / unit);
            targets.order()[i] = i;
        }
        estimator.estimate(table.rewards, table.values, table.ends, table.endValues, table.size(), advantages);
        // Of a single step's error, the offset would leave the network nothing to learn from.
        if (settings.baseline() && table.size() > 1) {
            double error = PolicyLearning.mean(advantages, table.size());
            double networkLevel = PolicyLearning.mean(table.values, table.size()) - offset;
            offset += (float) (settings.offsetRate() * (error + handover * networkLevel));
        }
        for (int i = 0; i < table.size(); i++) {
            returns[i] = advantages[i] + table.values[i] - offset;
        }
        explainedVariance = PolicyLearning.explainedVariance(returns, advantages, table.size());
        if (settings.scaleRewards()) {
            advantageScale.add(advantages, table.size());
        }
    }

    /** Normalises a batch's advantages if the settings say so, and returns how many times as widely they spread as usual. */
    double normalize(float[] advantages, int count) {
        double spread = spread(advantages, count);
        if (settings.normalizeAdvantages() && settings.scaleRewards()) {
            advantageScale.normalize(advantages, count);
        } else if (settings.normalizeAdvantages()) {
            PolicyLearning.normalize(advantages, count);
        }
        return spread;
    }

    /** How many times as widely a round's advantages spread as usual. */
    double spread(float[] advantages, int count) {
        return settings.scaleRewards() ? advantageScale.spread(advantages, count) : 1;
    }

    /** Ends a round of learning. */
    void boundDeviations() {
        deviations.bound();
    }

    float offset() {
        return offset;
    }

    /** Of the latest round. */
    double explainedVariance() {
        return explainedVariance;
    }

    long steps() {
        return steps;
    }

    @Override
    public void sync(State state) {
        steps = state.sync("steps", steps);
        offset = state.sync("offset", offset);
        explainedVariance = state.sync("explained_variance", explainedVariance);
        state.sync("random", random);
        state.sync("observations", statistics);
        state.sync("rewards", rewardScale);
        state.sync("advantages", advantageScale);
        unit = state.format() == 1 ? rewardScale.unit() : state.sync("unit", unit);
    }

    private float[] nextValues(Transitions transitions) {
        if (nextValues == null) {
            nextValues = valuing.apply(transitions.nextObservations()).floats();
        }
        return nextValues;
    }
}
