package dev.bellman.algo.reinforce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.core.settings.Settings;
import dev.bellman.testkit.ReferenceBackend;
import dev.bellman.testkit.TestResources;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Linear networks on four states and plain gradient descent, so that the weights show each target. The discount is 0.9. */
class PolicyGradientTest {
    private static final Task TASK = Task.of(new Discrete(4), new Discrete(2)).withMasks();
    private static final String VALUES = "agent/value/head/weights";
    private static final String LOGITS = "agent/policy/head/weights";
    private static final String BY_HAND = """
            gamma: 0.9
            scale_rewards: false
            offset_rate: 0
            network.hidden: []
            optimizer: {method: sgd, momentum: 0, learning_rate: 1, max_gradient_norm: 0}
            """;

    enum Method {
        REINFORCE,
        A2C,
        PPO;

        /** Settings that update once, after so many steps or episodes. */
        PolicySettings settings(String yaml, int steps, int episodes) {
            String rollout = yaml + "\ngae_lambda: 1\nrollout_steps: " + steps;
            return switch (this) {
                case REINFORCE -> Settings.of(ReinforceSettings.class, yaml + "\nepisodes_per_update: " + episodes);
                case A2C -> Settings.of(A2cSettings.class, rollout);
                case PPO -> Settings.of(PpoSettings.class, rollout + "\nepochs: 1");
            };
        }
    }

    private final TestResources resources = new TestResources(TASK, new ReferenceBackend(), 1);
    private final Transitions step = Transitions.allocate(TASK);
    private Agent agent;

    @ParameterizedTest
    @CsvSource({
        "REINFORCE, false, true, 10", "REINFORCE, true, false, 1", "REINFORCE, true, true, 1",
        "A2C, false, true, 10", "A2C, true, false, 1", "A2C, true, true, 1",
        "PPO, false, true, 10", "PPO, true, false, 1", "PPO, true, true, 1"
    })
    void bootstrapsUnlessTerminatedAndNeverLooksIntoTheNextEpisode(
            Method method, boolean terminated, boolean truncated, float target) {
        start(method.settings(BY_HAND, 2, 2));
        resources.write(Map.of(VALUES, new float[] {0, 10, 2, 0}));

        take(0, 1, terminated, truncated);
        take(2, 100, true, false);

        assertThat(2 * resources.variables().get(VALUES)[0]).isCloseTo(target, within(1e-5f));
    }

    @ParameterizedTest
    @EnumSource
    void returnsStopAtTheEndOfTheirEpisode(Method method) {
        start(method.settings(BY_HAND, 3, 2));
        resources.write(Map.of(VALUES, new float[4]));

        take(0, 1, false, false);
        take(1, 1, true, false);
        take(2, 100, true, false);

        assertThat(resources.variables().get(VALUES))
                .containsExactly(new float[] {1.9f / 3, 1f / 3, 100f / 3, 0}, within(1e-5f));
    }

    @ParameterizedTest
    @EnumSource
    void theOffsetTakesTheLevelOfTheValuesAndTheNetworkTheirDifferences(Method method) {
        start(method.settings(BY_HAND.replace("offset_rate: 0", "offset_rate: 1"), 2, 2));
        resources.write(Map.of(VALUES, new float[4]));

        take(0, 99, true, false);
        take(1, 101, true, false);
        assertThat(resources.variables().get(VALUES)).containsExactly(-0.5f, 0.5f, 0, 0);

        // The state after the second is worth the offset, 100, so these targets are the values as they stand.
        take(0, 99.5f, true, false);
        take(1, 10.5f, false, true);
        assertThat(agent.metrics().get("train/value_loss")).isCloseTo(0, within(1e-6));
    }

    @Test
    void reinforcesOffsetTakesOverAFifthOfTheNetworksOwnLevel() {
        start(Method.REINFORCE.settings(BY_HAND.replace("offset_rate: 0", "offset_rate: 1"), 2, 2));
        resources.write(Map.of(VALUES, new float[] {10, 10, 0, 0}));

        take(0, 10, true, false);
        take(1, 10, true, false);

        // Both values were right. The offset becomes 2, and each weight takes its half of the step from 10 to 8.
        assertThat(resources.variables().get(VALUES)).containsExactly(9, 9, 0, 0);
    }

    @Test
    void theOffsetLeavesTheErrorOfASingleStepToTheNetwork() {
        start(Method.A2C.settings(BY_HAND.replace("offset_rate: 0", "offset_rate: 1"), 1, 1));
        resources.write(Map.of(VALUES, new float[4]));

        take(0, 3, true, false);

        assertThat(resources.variables().get(VALUES)).containsExactly(3, 0, 0, 0);
    }

    @Test
    void anEpisodeUnderWayDoesNotMoveTheOffsetForAnErrorThatItHasMended() {
        Task task = Task.of(TASK.observations(), TASK.actions()).withCopies(3);
        PolicySettings settings = Method.REINFORCE.settings(
                BY_HAND.replace("offset_rate: 0", "offset_rate: 1").replace("gamma: 0.9", "gamma: 1"), 0, 2);
        TestResources own = new TestResources(task, new ReferenceBackend(), 1);
        Agent learner = (Agent) new ActorCritic(settings, task).learner(own);
        own.write(Map.of(VALUES, new float[4]));
        Transitions row = Transitions.allocate(task);

        // Every episode earns 100 at its end. The last copy's first one spans the first update.
        for (int ending : new int[] {2, 3, 3}) {
            learner.act(row.observations(), null, row.actions());
            Arrays.fill(row.terminated(), 0, ending, true);
            Arrays.fill(row.rewards(), 0, ending, 100);
            learner.observe(row);

            assertThat(learner.metrics().get("train/value_loss")).isZero();
        }
    }

    @Test
    void reinforceWeighsEachActionByTheRewardsThatFollowIt() {
        start(Method.REINFORCE.settings(BY_HAND + "baseline: false\nnormalize_advantages: false", 2, 1));

        take(0, 1, false, false);
        take(1, 0, true, false);

        // The gradient of a log-probability of one half is a half, in a mean over two steps.
        assertThat(resources.variables().get(LOGITS)).containsExactly(0.25f, -0.25f, 0, 0, 0, 0, 0, 0);
        assertThat(resources.variables()).doesNotContainKey(VALUES);
    }

    @Test
    void reinforceLearnsFromAnEpisodeThatNeverEnds() {
        start(Method.REINFORCE.settings(BY_HAND + "max_episode_steps: 1", 1, 1));
        resources.write(Map.of(VALUES, new float[] {0, 10, 0, 0}));

        take(0, 1, false, false);

        assertThat(resources.variables().get(VALUES)[0]).isCloseTo(10, within(1e-5f));
    }

    @ParameterizedTest
    @EnumSource
    void normalisingASingleAdvantageGivesFiniteWeights(Method method) {
        start(method.settings(BY_HAND + "normalize_advantages: true", 1, 1));
        resources.write(Map.of(VALUES, new float[4]));

        take(0, 1, true, false);

        assertThat(resources.variables().get(LOGITS)).startsWith(0.5f, -0.5f);
    }

    @ParameterizedTest
    @EnumSource
    void theOnlyLegalActionHasNoEntropyAndNoGradient(Method method) {
        start(method.settings(BY_HAND + "entropy_weight: 1", 1, 1));
        step.masks().bytes()[1] = 0;

        take(0, 1, true, false);

        assertThat(agent.metrics().get("train/entropy_loss")).isCloseTo(0, within(1e-9));
        assertThat(resources.variables().get(LOGITS)).containsOnly(0);
    }

    @Test
    void ppoEndsAPassWithASmallerBatch() {
        start(Method.PPO.settings(BY_HAND.replace("rate: 1", "rate: 0.001") + "batch_size: 2", 3, 0));
        resources.write(Map.of(VALUES, new float[4]));

        IntStream.range(0, 3).forEach(state -> take(state, 1000, true, false));

        float[] values = resources.variables().get(VALUES);
        Arrays.sort(values);
        assertThat(agent.updates()).isEqualTo(2);
        assertThat(values).containsExactly(new float[] {0, 0.5f, 0.5f, 1}, within(0.01f));
    }

    @ParameterizedTest
    @EnumSource
    void learnsTheSameWhateverTheScaleOfObservationsActionsAndRewards(Method method) {
        float usual = actionAfterTraining(method, 1);

        assertThat(actionAfterTraining(method, 1024) / 1024).isCloseTo(usual, within(1e-4f));
        assertThat(actionAfterTraining(method, 1 / 1024f) * 1024).isCloseTo(usual, within(1e-4f));
    }

    private static float actionAfterTraining(Method method, float scale) {
        Task task = Task.of(Box.unbounded(1), Box.of(scale, 3 * scale, 1));
        Algorithm algorithm =
                new ActorCritic(method.settings("network.hidden: [4]\noptimizer.learning_rate: 0.01", 10, 2), task);
        TestResources own = new TestResources(task, new ReferenceBackend(), 1);
        Agent learner = (Agent) algorithm.learner(own);
        Transitions row = Transitions.allocate(task);
        for (int i = 1; i <= 100; i++) {
            learner.act(row.observations(), null, row.actions());
            row.nextObservations().set(row.actions());
            row.rewards()[0] = row.actions().floats()[0];
            row.truncated()[0] = i % 5 == 0;
            learner.observe(row);
            row.observations().set(row.nextObservations());
        }
        return own.policy(algorithm, row.observations()).floats()[0];
    }

    private void start(PolicySettings settings) {
        agent = (Agent) new ActorCritic(settings, TASK).learner(resources);
        resources.write(Map.of(LOGITS, new float[8]));
    }

    /** Takes the first action, from {@code state} to the one after it. */
    private void take(int state, float reward, boolean terminated, boolean truncated) {
        step.observations().ints()[0] = state;
        agent.act(step.observations(), step.masks(), step.actions());
        step.actions().ints()[0] = 0;
        step.rewards()[0] = reward;
        step.terminated()[0] = terminated;
        step.truncated()[0] = truncated;
        step.nextObservations().ints()[0] = state + 1;
        agent.observe(step);
    }
}
