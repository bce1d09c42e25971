package dev.bellman.algo.dqn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.core.settings.Settings;
import dev.bellman.testkit.ReferenceBackend;
import dev.bellman.testkit.TestResources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Linear networks on two states, so that every value can be set by hand. The discount is 0.9. */
class DqnTest {
    private static final Task TASK = Task.of(new Discrete(2), new Discrete(2)).withMasks();
    private static final String BY_HAND = """
            gamma: 0.9
            warmup_steps: 0
            train_every_steps: 1
            target_every_steps: 500
            batch_size: 1
            loss: squared
            dueling: false
            network: {hidden: [], initialization: orthogonal}
            """;

    private final Transitions step = Transitions.allocate(TASK);
    private final TestResources resources = new TestResources(TASK, new ReferenceBackend(), 1);

    @AfterEach
    void close() {
        resources.close();
    }

    @ParameterizedTest
    @CsvSource({
        "true, false, true, 10", "true, true, false, 1", "true, true, true, 1",
        "false, false, true, 10", "false, true, false, 1", "false, true, true, 1"
    })
    void bootstrapsUnlessTerminated(boolean replay, boolean terminated, boolean truncated, double expected) {
        Agent agent = agent(BY_HAND + "replay: " + replay, new float[] {10, 0}, new float[] {10, 0});
        step.terminated()[0] = terminated;
        step.truncated()[0] = truncated;

        assertThat(target(agent)).isCloseTo(expected, within(1e-5));
    }

    @Test
    void valuesTheNextStateByTheTargetNetworkAndLeavesThatAlone() {
        Agent agent = agent(BY_HAND + "return_steps: 1\ndouble_q: false", new float[] {5, 0}, new float[] {1, 2});

        assertThat(target(agent)).isCloseTo(2.8, within(1e-5));
        assertThat(resources.variables().get("target/actions/weights")).containsExactly(0, 0, 1, 2);
        assertThat(resources.variables().get("target/actions/bias")).containsExactly(0, 0);
        assertThat(resources.variables().get("online/actions/weights")[0]).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, false"})
    void valuesOnlyLegalNextActions(boolean replay, boolean doubleQ) {
        String yaml = BY_HAND + "return_steps: 1\nreplay: " + replay + "\ndouble_q: " + doubleQ;
        Agent agent = agent(yaml, new float[] {9, 2}, new float[] {9, 2});
        step.nextMasks().bytes()[0] = 0;

        assertThat(target(agent)).isCloseTo(2.8, within(1e-5));
    }

    @Test
    void discountsAShortReturnByItsOwnLength() {
        Agent agent = agent(BY_HAND + "return_steps: 3", new float[] {10, 0}, new float[] {10, 0});
        step.rewards()[0] = 1;
        agent.observe(step);
        step.truncated()[0] = true;

        // Both of the episode's transitions have the target 10: 1 + 0.9 + 0.81 * 10, and 1 + 0.9 * 10.
        assertThat(target(agent)).isCloseTo(10, within(1e-5));
    }

    @Test
    void givesAPrioritizedMemoryItsErrors() {
        List<Float> errors = new ArrayList<>();
        ReplayMemory uniform = new TestResources(TASK, new ReferenceBackend(), 1).memory(new Horizon(1, 0.9));
        resources.withMemory(_ -> new Spy(uniform, errors));

        target(agent(BY_HAND, new float[] {2, 0}, new float[] {2, 0}));

        assertThat(errors).containsExactly(2.8f);
    }

    @Test
    void givesAPrioritizedMemoryTheErrorOfTheQuantilesMean() {
        List<Float> errors = new ArrayList<>();
        ReplayMemory uniform = new TestResources(TASK, new ReferenceBackend(), 1).memory(new Horizon(1, 0.9));
        resources.withMemory(_ -> new Spy(uniform, errors));
        Agent agent = (Agent) dqn(BY_HAND + "quantiles: 2", TASK).learner(resources);
        float[] weights = {-1, 2, 0, 0, 1, 3, -9, 9};
        resources.write(Map.of("online/actions/weights", weights, "target/actions/weights", weights));

        target(agent);

        assertThat(errors.getFirst()).isCloseTo(1 + 0.9f * 2 - 0.5f, within(1e-6f));
    }

    /** Stable-Baselines3 trains after each 256 steps once it is past 1,000. */
    @ParameterizedTest
    @CsvSource({"1, 256, 1023, 0", "1, 256, 1024, 2", "1, 256, 1536, 6", "8, 4, 1016, 8", "3, 4, 1020, 12"})
    void countsUpdatesInStepsOverAllCopies(int copies, int interval, int steps, int updates) {
        Task task = TASK.withCopies(copies);
        String yaml =
                "{network.hidden: [], warmup_steps: 1000, updates_per_round: 2, train_every_steps: " + interval + "}";
        try (TestResources own = new TestResources(task, new ReferenceBackend(), 1)) {
            Agent agent = (Agent) dqn(yaml, task).learner(own);
            for (int taken = 0; taken < steps; taken += copies) {
                agent.learn();
                agent.observe(Transitions.allocate(task));
            }
            assertThat(agent.updates()).isEqualTo(updates);
        }
    }

    @Test
    void learnsTheSameWhateverTheScaleOfObservationsAndRewards() {
        float[] usual = valuesAfterTraining(1);

        for (float scale : new float[] {1 / 1024f, 1024}) {
            float[] scaled = valuesAfterTraining(scale);
            assertThat(new float[] {scaled[0] / scale, scaled[1] / scale}).containsExactly(usual, within(1e-5f));
        }
    }

    @Test
    void movesTheOffsetByItsShareOfTheErrorAndNotByTheOptimizer() {
        target(agent(BY_HAND + "return_steps: 1\noffset_rate: 0.25", new float[] {2, 0}, new float[] {2, 0}));

        assertThat(resources.variables().get("online/offset")).containsExactly(0.7f);
        assertThat(resources.variables().get("target/offset")).containsExactly(0);
    }

    @Test
    void refusesContinuousActions() {
        assertThat(new DqnProvider().misfit(Task.of(Box.unbounded(3), Box.of(-2, 2, 1))))
                .contains("it needs discrete actions");
    }

    private static float[] valuesAfterTraining(float scale) {
        Task task = Task.of(Box.unbounded(2), new Discrete(2));
        Algorithm dqn = dqn("{network.hidden: [4], batch_size: 4, warmup_steps: 20}", task);
        try (TestResources own = new TestResources(task, new ReferenceBackend(), 1)) {
            Agent agent = (Agent) dqn.learner(own);
            Transitions step = Transitions.allocate(task);
            Rng random = new Rng(1);
            for (int i = 0; i < 100; i++) {
                agent.act(step.observations(), null, step.actions());
                agent.learn();
                step.nextObservations().floats()[i % 2] = scale * random.nextFloat();
                step.rewards()[0] = 3 * scale * random.nextFloat();
                agent.observe(step);
                step.observations().set(step.nextObservations());
            }
            return own.policy(dqn, step.observations()).floats();
        }
    }

    private static Algorithm dqn(String yaml, Task task) {
        return new DqnProvider().create(Settings.of(DqnSettings.class, yaml), task);
    }

    /** An agent whose networks value the first state at 0, and the second as given. */
    private Agent agent(String yaml, float[] online, float[] target) {
        Agent agent = (Agent) dqn(yaml, TASK).learner(resources);
        resources.write(Map.of(
                "online/actions/weights", new float[] {0, 0, online[0], online[1]},
                "target/actions/weights", new float[] {0, 0, target[0], target[1]}));
        return agent;
    }

    /** The target of a step from the first state to the second that earns 1. */
    private double target(Agent agent) {
        step.rewards()[0] = 1;
        step.nextObservations().ints()[0] = 1;
        agent.observe(step);
        agent.learn();
        return Math.sqrt(agent.metrics().get("train/loss"));
    }

    private record Spy(ReplayMemory memory, List<Float> errors) implements ReplayMemory {
        @Override
        public void add(Transitions batch, int copy) {
            memory.add(batch, copy);
        }

        @Override
        public long size() {
            return memory.size();
        }

        @Override
        public void sample(RandomGenerator random, ReplayBatch batch) {
            memory.sample(random, batch);
        }

        @Override
        public boolean isPrioritized() {
            return true;
        }

        @Override
        public void prioritize(ReplayBatch batch, float[] reported) {
            errors.add(reported[0]);
        }

        @Override
        public void sync(State state) {}

        @Override
        public void close() {
            memory.close();
        }
    }
}
