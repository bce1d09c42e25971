package dev.bellman.algo.dqn;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.PartMasks;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Forward;
import dev.bellman.nn.ObservationStatistics;
import dev.bellman.nn.RewardUnit;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Acts epsilon-greedily, remembers, and decides when to update. */
final class DqnAgent implements Agent {

    private final DqnSettings settings;
    private final Task task;

    private final @Nullable ReplayMemory memory;
    private final ReplayBatch batch;
    private final DqnUpdate update;
    private final Forward values;
    private final Explorer explorer;
    private final Rng sampling;
    private final ObservationStatistics statistics;
    private final RewardUnit rewardUnit;
    private final long warmupSteps;
    private long steps;

    /** The decisions of the round under way. */
    private int decided;

    /** Those that {@link #steps} lacks, where rows may be idle and a round may be observed in parts. */
    private int uncounted;

    DqnAgent(Dqn dqn, Resources resources) {
        settings = dqn.settings();
        task = dqn.task();
        decided = task.copies();
        NetworkBackend backend = resources.backend();
        Horizon horizon = new Horizon(settings.replay() ? settings.returnSteps() : 1, settings.gamma());
        memory = settings.replay() ? resources.memory(horizon) : null;
        warmupSteps = settings.replay() ? settings.warmupSteps() : 0;
        batch = ReplayBatch.allocate(task, settings.replay() ? settings.batchSize() : task.copies());
        update = new DqnUpdate(dqn, batch, resources);
        values = new Forward(backend, task, dqn.network()::onlineValues);
        explorer = new Explorer(task, settings.explorationHoldSteps(), resources.random("exploration"));
        sampling = resources.random("replay");
        statistics = dqn.network().trunk().statistics(backend);
        rewardUnit = new RewardUnit(settings.scaleRewards(), task.copies(), horizon, backend);
    }

    @Override
    public void act(Tensor observations, @Nullable Tensor masks, Tensor actions) {
        decide(observations, masks, actions, _ -> true);
    }

    @Override
    public void act(Tensor observations, @Nullable Tensor masks, Tensor actions, PartMasks partMasks, boolean[] idle) {
        decide(observations, masks, actions, row -> !idle[row]);
        uncounted = decided;
    }

    private void decide(Tensor observations, @Nullable Tensor masks, Tensor actions, IntPredicate deciding) {
        decided = 0;
        double epsilon = epsilon();
        Tensor scores = null;
        for (int copy = 0; copy < task.copies(); copy++) {
            if (!deciding.test(copy)) {
                continue;
            }
            decided++;
            int action = explorer.action(copy, masks, epsilon);
            if (action == Explorer.GREEDY) {
                scores = scores == null ? values.apply(observations) : scores;
                action = Choices.best(scores, masks, copy);
            }
            actions.ints()[copy] = action;
        }
    }

    /** Does what falls due with the step under way, so that the last step of a run has its updates too. */
    @Override
    public void learn() {
        long now = steps + decided;
        if (now <= warmupSteps) {
            return;
        }
        long moves = due(settings.targetEverySteps());
        for (long i = settings.targetMix() == 1 ? Math.min(moves, 1) : moves; i > 0; i--) {
            update.moveTarget();
        }
        long updates = due(settings.trainEverySteps()) * settings.updatesPerRound();
        if (memory == null || updates == 0 || memory.size() == 0) {
            return;
        }
        refreshScales();
        for (long i = 0; i < updates; i++) {
            memory.sample(sampling, batch);
            step(now);
            if (memory.isPrioritized()) {
                update.optimizer().requireFinite();
                memory.prioritize(batch, update.errors());
            }
        }
    }

    @Override
    public void observe(Transitions transitions) {
        steps += transitions.idle() == null ? transitions.size() : uncounted;
        uncounted = 0;
        explorer.releaseEnded(transitions);
        observeRecorded(transitions);
        if (memory == null) {
            learnAtOnce(transitions);
        } else {
            memory.addRound(transitions);
        }
    }

    @Override
    public void observeRecorded(Transitions transitions) {
        statistics.add(transitions);
        rewardUnit.add(transitions, memory == null ? 0 : memory.size());
    }

    @Override
    public void adoptPolicy() {
        update.copyTarget();
    }

    @Override
    public long updates() {
        return update.optimizer().steps();
    }

    @Override
    public Map<String, Double> metrics() {
        Map<String, Double> metrics = update.optimizer().metrics();
        metrics.put("rollout/exploration_rate", epsilon());
        return metrics;
    }

    @Override
    public void publish() {
        update.optimizer().requireFinite();
    }

    @Override
    public void sync(State state) {
        steps = state.sync("steps", steps);
        state.sync("exploration", explorer);
        state.sync("sampling", sampling);
        state.sync("observations", statistics);
        rewardUnit.sync(state);
        state.sync("optimizer", update.optimizer());
    }

    private double epsilon() {
        return steps < warmupSteps ? 1 : settings.epsilon().at(steps);
    }

    /** How many multiples of {@code interval} the step under way passes; none if it is 0. */
    private long due(int interval) {
        return interval == 0 ? 0 : (steps + decided) / interval - steps / interval;
    }

    private void learnAtOnce(Transitions transitions) {
        int count = transitions.count();
        if (count == 0) {
            return;
        }
        batch.columns().setRows(0, transitions.columns(), 0, batch.size());
        for (int copy = 0; copy < batch.size(); copy++) {
            batch.returns().floats()[copy] = transitions.rewards()[copy];
            batch.discounts().floats()[copy] =
                    transitions.terminated()[copy] ? 0 : (float) transitions.discount(copy, settings.gamma());
            batch.weights().floats()[copy] = transitions.isIdle(copy) ? 0 : (float) batch.size() / count;
        }
        refreshScales();
        step(steps);
    }

    private void step(long now) {
        update.step(now, rewardUnit.adjust(batch));
    }

    private void refreshScales() {
        statistics.refresh();
        if (rewardUnit.refresh() && updates() > 0) {
            update.restart();
        }
    }
}
