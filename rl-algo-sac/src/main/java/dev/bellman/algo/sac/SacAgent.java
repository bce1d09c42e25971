package dev.bellman.algo.sac;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.PartMasks;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Distribution;
import dev.bellman.nn.ObservationStatistics;
import dev.bellman.nn.RewardUnit;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Draws actions from the policy, remembers, and decides when to update. */
final class SacAgent implements Agent {
    private final SacSettings settings;
    private final int copies;
    private final ReplayMemory memory;
    private final ReplayBatch batch;
    private final SacUpdate update;
    private final Node input;
    private final Routine policy;
    private final Distribution distribution;
    private final ObservationStatistics statistics;
    private final RewardUnit rewardUnit;
    private final Rng exploration;
    private final Rng sampling;
    private final Rng noise;
    private long steps;

    /** The decisions of the round under way. */
    private int decided;

    /** Those that {@link #steps} lacks, where rows may be idle and a round may be observed in parts. */
    private int uncounted;

    SacAgent(Sac sac, Resources resources) {
        settings = sac.settings();
        Task task = sac.task();
        copies = task.copies();
        decided = copies;
        NetworkBackend backend = resources.backend();
        Horizon horizon = new Horizon(settings.returnSteps(), settings.gamma());
        memory = resources.memory(horizon);
        batch = ReplayBatch.allocate(task, settings.batchSize());
        update = new SacUpdate(sac, batch, resources);
        input = task.observations().input("observations", copies);
        PolicyHead head = sac.policy(input);
        policy = backend.compile(new Graph(head.outputs(), List.of()));
        distribution = Distribution.of(head, task.actions());
        statistics = sac.trunk().statistics(backend);
        rewardUnit = new RewardUnit(settings.scaleRewards(), copies, horizon, backend);
        exploration = resources.random("exploration");
        sampling = resources.random("replay");
        noise = resources.random("noise");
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
        boolean warm = steps >= settings.warmupSteps() || settings.criticWarmupSteps() > 0;
        if (warm) {
            policy.bind(input, observations);
            policy.run();
            distribution.load(policy);
        }
        decided = 0;
        for (int copy = 0; copy < copies; copy++) {
            if (!deciding.test(copy)) {
                continue;
            }
            decided++;
            // Critics that warm up beside a starting policy must also see what it does not do.
            if (warm && (steps >= settings.criticWarmupSteps() || exploration.nextBoolean())) {
                distribution.sample(copy, masks, exploration, actions);
            } else {
                distribution.uniform(copy, masks, exploration, actions);
            }
        }
    }

    /** Does what falls due with the step under way, so that the last step of a run has its updates too. */
    @Override
    public void learn() {
        long now = steps + decided;
        long rounds =
                now / settings.trainEverySteps() - Math.max(steps, settings.warmupSteps()) / settings.trainEverySteps();
        if (rounds <= 0 || memory.size() == 0) {
            return;
        }
        statistics.refresh();
        if (rewardUnit.refresh() && updates() > 0) {
            update.restart();
        }
        for (long i = 0; i < rounds * settings.updatesPerRound(); i++) {
            memory.sample(sampling, batch);
            update.step(now, rewardUnit.adjust(batch), noise);
            if (memory.isPrioritized()) {
                memory.prioritize(batch, update.errors());
            }
        }
    }

    @Override
    public void observe(Transitions transitions) {
        steps += transitions.idle() == null ? transitions.size() : uncounted;
        uncounted = 0;
        observeRecorded(transitions);
        memory.addRound(transitions);
    }

    @Override
    public void observeRecorded(Transitions transitions) {
        statistics.add(transitions);
        rewardUnit.add(transitions, memory.size());
    }

    @Override
    public long updates() {
        return update.steps();
    }

    @Override
    public Map<String, Double> metrics() {
        return update.metrics();
    }

    @Override
    public void publish() {
        update.requireFinite();
    }

    @Override
    public void sync(State state) {
        steps = state.sync("steps", steps);
        state.sync("exploration", exploration);
        state.sync("sampling", sampling);
        state.sync("noise", noise);
        state.sync("observations", statistics);
        state.sync("optimizers", update);
        rewardUnit.sync(state);
    }
}
