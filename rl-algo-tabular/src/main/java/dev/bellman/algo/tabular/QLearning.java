package dev.bellman.algo.tabular;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.PartMasks;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Q-learning (Watkins, 1989), epsilon-greedy. Each value has a learning rate of its own, which falls with its updates, so
 * that common states average their noise out while rare ones still learn fast.
 */
final class QLearning implements Agent {
    private final QLearningSettings settings;
    private final Table table;
    private final Rng random;
    private final int actionCount;
    private final double[] values;
    private final long[] visits;

    /** Each state's first action of the highest value, so that a step searches one row rather than two. */
    private final int[] leaders;

    private long steps;

    QLearning(QLearningSettings settings, Table table, Rng random) {
        this.settings = settings;
        this.table = table;
        this.random = random;
        actionCount = table.actions();
        values = new double[table.states() * actionCount];
        visits = new long[values.length];
        leaders = new int[table.states()];
        Arrays.fill(values, settings.initialValue());
    }

    @Override
    public void act(Tensor observations, @Nullable Tensor masks, Tensor actions) {
        double epsilon = settings.epsilon().at(steps);
        int[] states = observations.ints();
        // The first copy is outside the loop, whose set-up a step on one copy would feel.
        actions.ints()[0] = choose(states[0], masks, 0, epsilon);
        for (int copy = 1; copy < states.length; copy++) {
            actions.ints()[copy] = choose(states[copy], masks, copy, epsilon);
        }
    }

    @Override
    public void act(Tensor observations, @Nullable Tensor masks, Tensor actions, PartMasks partMasks, boolean[] idle) {
        double epsilon = settings.epsilon().at(steps);
        for (int copy = 0; copy < idle.length; copy++) {
            if (!idle[copy]) {
                actions.ints()[copy] = choose(observations.ints()[copy], masks, copy, epsilon);
            }
        }
    }

    private int choose(int state, @Nullable Tensor masks, int copy, double epsilon) {
        // Ties favour a random action, or an agent that knows nothing would always take the first.
        int any = Choices.uniform(actionCount, masks, copy, random);
        int first = state * actionCount;
        int best = best(state, masks, copy);
        int greedy = values[first + any] == values[first + best] ? any : best;
        return random.nextDouble() < epsilon ? any : greedy;
    }

    @Override
    public void observe(Transitions batch) {
        double decay = settings.learningRateDecayUpdates();
        update(batch, 0, decay);
        for (int copy = 1; copy < batch.size(); copy++) {
            update(batch, copy, decay);
        }
    }

    private void update(Transitions batch, int copy, double decay) {
        if (batch.isIdle(copy)) {
            return;
        }
        steps++;
        double target = batch.rewards()[copy];
        if (!batch.terminated()[copy]) {
            int next = batch.nextObservations().ints()[copy];
            target += batch.discount(copy, settings.gamma())
                    * values[next * actionCount + best(next, batch.nextMasks(), copy)];
        }
        int state = batch.observations().ints()[copy];
        int entry = state * actionCount + batch.actions().ints()[copy];
        double rate = settings.learningRate() * (decay == 0 ? 1 : decay / (decay + visits[entry]));
        double change = rate * (target - values[entry]);
        values[entry] += change;
        visits[entry]++;
        int leader = state * actionCount + leaders[state];
        if (entry == leader ? change < 0 : values[entry] >= values[leader]) {
            leaders[state] = search(state, null, 0);
        }
        DivergenceException.requireFinite("an action's value", (float) values[entry]);
    }

    /** The first legal action of the highest value. */
    private int best(int state, @Nullable Tensor masks, int row) {
        return Choices.isLegal(masks, row, leaders[state]) ? leaders[state] : search(state, masks, row);
    }

    private int search(int state, @Nullable Tensor masks, int row) {
        int best = 0;
        double highest = Double.NEGATIVE_INFINITY;
        for (int action = 0; action < actionCount; action++) {
            double value = Choices.isLegal(masks, row, action)
                    ? values[state * actionCount + action]
                    : Double.NEGATIVE_INFINITY;
            best = value > highest ? action : best;
            highest = value > highest ? value : highest;
        }
        return best;
    }

    @Override
    public void adoptPolicy() {
        Arrays.setAll(values, table.backend().read(table.variable())::get);
        Arrays.setAll(leaders, index -> search(index, null, 0));
    }

    @Override
    public void publish() {
        table.publish(entry -> values[entry], state -> leaders[state]);
    }

    @Override
    public long updates() {
        return steps;
    }

    @Override
    public Map<String, Double> metrics() {
        return Map.of("rollout/exploration_rate", settings.epsilon().at(steps));
    }

    @Override
    public void sync(State state) {
        steps = state.sync("steps", steps);
        state.sync("values", values);
        state.sync("visits", visits);
        state.sync("random", random);
        if (state.restoring()) {
            Arrays.setAll(leaders, index -> search(index, null, 0));
        }
    }
}
