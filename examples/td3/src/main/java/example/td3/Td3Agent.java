package example.td3;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.graph.Node;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.space.Box;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.Forward;
import dev.bellman.nn.ObservationStatistics;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Acts with noise, remembers, and makes one update for each step. */
final class Td3Agent implements Agent {
    private final Td3Settings settings;
    private final Box box;
    private final ReplayMemory memory;
    private final ReplayBatch batch;
    private final Tensor noise;
    private final Td3Updates updates;
    private final Forward policy;
    private final ObservationStatistics statistics;
    private final Rng random;
    private long steps;

    Td3Agent(Td3 td3, Resources resources) {
        Task task = td3.task();
        settings = td3.settings();
        box = (Box) task.actions();
        memory = resources.memory(new Horizon(1, settings.gamma()));
        batch = ReplayBatch.allocate(task, settings.batchSize());
        noise = Tensor.zeros(DataType.FLOAT, Shape.of(batch.size(), task.actionCount()));
        updates = Td3Updates.compile(td3, batch, noise, resources);
        Node observations = task.observations().input("observations", task.copies());
        policy = new Forward(
                resources.backend(),
                observations,
                raw -> td3.policy(raw).outputs().getFirst());
        statistics = td3.trunk().statistics(resources.backend());
        random = resources.random("agent");
    }

    @Override
    public void act(Tensor observations, @Nullable Tensor masks, Tensor actions) {
        float[] means = policy.apply(observations).floats();
        double deviation = steps < settings.warmupSteps() ? 1 : settings.noise();
        for (int i = 0; i < means.length; i++) {
            int element = i % actions.rowSize();
            double reach = (box.high(element) - box.low(element)) / 2;
            double action = means[i] + reach * deviation * random.nextGaussian();
            actions.floats()[i] = DivergenceException.requireFinite("an action", (float) action);
        }
    }

    @Override
    public void learn() {
        if (steps < settings.warmupSteps() || memory.size() == 0) {
            return;
        }
        statistics.refresh();
        memory.sample(random, batch);
        for (int i = 0; i < noise.floats().length; i++) {
            noise.floats()[i] = (float) random.nextGaussian();
        }
        updates.critics().step(steps);
        if (updates.critics().steps() % 2 == 0) {
            updates.actor().step(steps);
            updates.moveTargets().run();
        }
    }

    @Override
    public void observe(Transitions transitions) {
        steps += transitions.size();
        statistics.add(transitions.observations());
        memory.add(transitions);
    }

    @Override
    public void observeRecorded(Transitions transitions) {
        statistics.add(transitions.observations());
    }

    @Override
    public long updates() {
        return updates.critics().steps();
    }

    @Override
    public Map<String, Double> metrics() {
        return updates.critics().metrics();
    }

    @Override
    public void publish() {
        updates.critics().requireFinite();
    }

    @Override
    public void sync(State state) {
        steps = state.sync("steps", steps);
        state.sync("random", random);
        state.sync("statistics", statistics);
        state.sync("critics", updates.critics());
        state.sync("actor", updates.actor());
    }
}
