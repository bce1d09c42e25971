package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bellman.api.BellmanException;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Field;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.settings.Settings;
import dev.bellman.store.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * What Bellman relies on in an algorithm. Extend this class and implement {@link #provider}. The checks train on a problem
 * of four states, in whichever spaces the provider accepts, and take the discount to be above one half.
 */
public abstract class AlgorithmContract {
    private static final int COPIES = 2;
    private static final List<Space<?>> OBSERVATIONS = List.of(
            new Discrete(ToyMdp.STATES),
            Box.of(-1, 1, 4),
            Box.of(-1, 1, 2, 3),
            Bytes.of(5),
            Bytes.of(6, 6, 3),
            Space.of(List.of(Field.number("level"), Field.list("items", 3, Field.number("size"), Field.flag("open")))));
    private static final List<ActionSpace<?>> ACTIONS = List.of(new Discrete(ToyMdp.ACTIONS), Box.of(-1, 1, 2));

    private final List<AgentHarness> started = new ArrayList<>();

    /** The algorithm under test. */
    protected abstract AlgorithmProvider<?> provider();

    /** Its settings, in YAML, where the defaults are too slow for so small a problem. */
    protected String settings() {
        return "";
    }

    /** The steps within which it learns that problem. The checks that need no learning take a quarter of them. */
    protected int steps() {
        return 4000;
    }

    /** A new backend. The reference backend is slow: return a faster one if the tests have it. */
    protected NetworkBackend backend() {
        return new ReferenceBackend();
    }

    @AfterEach
    final void closeLearners() {
        started.forEach(AgentHarness::close);
        started.clear();
    }

    @Test
    public void trainsInEverySpaceThatItAccepts() {
        for (Task task : tasks()) {
            assertThatCode(() -> {
                        AgentHarness harness = start(task, ToyMdp.Way.OPEN).train(steps() / 4);
                        assertThat(harness.policy().shape()).isEqualTo(Shape.of(ToyMdp.STATES, task.actionCount()));
                    })
                    .as("Training on %s; if the algorithm cannot, misfit should say so", task)
                    .doesNotThrowAnyException();
        }
    }

    @Test
    public void choosesOnlyLegalActions() {
        Stream<Task> masked = tasks().stream()
                .filter(task -> task.actions() instanceof Discrete)
                .map(Task::withMasks);
        masked.filter(this::fits)
                .limit(2)
                .forEach(task -> start(task, ToyMdp.Way.OPEN).train(steps() / 4));
    }

    @Test
    public void learnsToWaitForALargerReward() {
        requireSeeksPrize(
                ToyMdp.Way.OPEN, true, "Does policy() read the variables that are trained, and publish() write them?");
    }

    @Test
    public void countsNoValueAfterATermination() {
        requireSeeksPrize(ToyMdp.Way.TERMINATED, false, "A terminated step's target is its reward alone");
    }

    /** A method that learns no values cannot pass this, and overrides it. */
    @Test
    public void countsTheValueAfterATruncation() {
        requireSeeksPrize(
                ToyMdp.Way.TRUNCATED, true, "A truncated step's target includes the value of nextObservations");
    }

    @Test
    public void followsFromItsSeedAlone() {
        requireUsualOutcome(start().train(steps() / 4), "Take all randomness from Resources.random");
    }

    @Test
    public void copiesWhatItKeeps() {
        AgentHarness harness = start();
        for (int taken = 0; taken < steps() / 4; taken += COPIES) {
            harness.train(COPIES).takeNewBuffers();
        }
        requireUsualOutcome(harness, "The loop reuses its buffers, so copy from them");
    }

    @Test
    public void isNotChangedByBeingWatched() {
        AgentHarness harness = start();
        for (int taken = 0; taken < steps() / 4; taken += COPIES) {
            Learner learner = harness.train(COPIES).learner;
            learner.metrics();
            learner.summary();
            learner.publish();
            Snapshot.of(learner);
        }
        requireUsualOutcome(harness, "metrics, summary, publish and saving must change no later result");
    }

    @Test
    public void resumesExactlyFromSavedState() {
        AgentHarness unbroken = start();
        AgentHarness resumed = start();
        // Each leg is a step longer than the last, so that stops fall at all points of rollouts and episodes.
        for (int left = steps() / 4, leg = COPIES; left > 0; left -= leg, leg += COPIES) {
            Snapshot snapshot = Snapshot.of(resumed.train(Math.min(leg, left)));
            started.removeLast().close();
            resumed = start();
            snapshot.restore(resumed);
            // The reference backend's variables are finer than the floats that are saved, so both runs round them.
            unbroken.train(Math.min(leg, left)).resources.write(unbroken.resources.variables());
        }
        assertThat(resumed.outcome())
                .as("Pass every counter, buffer, random stream and optimizer through sync")
                .isEqualTo(unbroken.outcome());
    }

    @Test
    public void neverPublishesAPolicyThatIsNotFinite() {
        AgentHarness harness = start().train(steps() / 4);
        Throwable thrown = catchThrowable(() -> {
            harness.train(steps() / 4, step -> Arrays.fill(step.rewards(), Float.NaN));
            assertThat(Arrays.stream(ReferenceBackend.doubles(harness.policy())))
                    .allMatch(Double::isFinite);
        });
        assertThat(thrown == null || thrown instanceof BellmanException)
                .withFailMessage("Rewards of NaN should end in a DivergenceException, not in %s", thrown)
                .isTrue();
    }

    private void requireSeeksPrize(ToyMdp.Way way, boolean expected, String hint) {
        AgentHarness harness = start(tasks().getFirst(), way).train(steps());
        Tensor policy = harness.policy();
        for (int fork = 0; fork < ToyMdp.FORKS; fork++) {
            assertThat(harness.mdp.seeksPrize(policy, fork))
                    .withFailMessage("After %d steps the policy takes the worse action. %s", steps(), hint)
                    .isEqualTo(expected);
        }
    }

    private void requireUsualOutcome(AgentHarness harness, String hint) {
        assertThat(harness.learner.updates())
                .as("The updates in a quarter of steps(); shorten the warm-up in settings()")
                .isPositive();
        assertThat(harness.outcome())
                .as(hint)
                .isEqualTo(start().train(steps() / 4).outcome());
    }

    /** On vectors if it takes them, since these involve the most state. */
    private AgentHarness start() {
        List<Task> tasks = tasks();
        Task task = tasks.stream()
                .filter(each -> each.observations() instanceof Box)
                .findFirst()
                .orElse(tasks.getFirst());
        return start(task, ToyMdp.Way.OPEN);
    }

    private AgentHarness start(Task task, ToyMdp.Way way) {
        started.add(new AgentHarness(create(provider(), task), task, way, backend()));
        return started.getLast();
    }

    private <S extends Record> Algorithm create(AlgorithmProvider<S> provider, Task task) {
        return provider.create(Settings.of(provider.settings(), settings()), task);
    }

    private List<Task> tasks() {
        List<Task> tasks = ACTIONS.stream()
                .flatMap(actions -> OBSERVATIONS.stream().map(observations -> task(observations, actions)))
                .filter(this::fits)
                .toList();
        assertThat(tasks).as("The tasks that misfit accepts").isNotEmpty();
        return tasks;
    }

    private boolean fits(Task task) {
        return provider().misfit(task).isEmpty();
    }

    private static Task task(Space<?> observations, ActionSpace<?> actions) {
        boolean modelled = observations instanceof Discrete && actions instanceof Discrete;
        return new Task(observations, actions, false, modelled, 1, COPIES, Optional.empty());
    }
}
