package dev.bellman.games;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.State;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.PartMasks;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.game.GameEnvironment;
import dev.bellman.api.graph.Node;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import dev.bellman.core.Result;
import dev.bellman.core.event.Evaluation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentsTest {
    @TempDir
    Path folder;

    @Test
    void eachRewardCountsForItsAgentsLatestDecision() {
        assertThat(transitions(Pipeline.of("recording", () -> GameEnvironment.of(new Shifts()))
                        .steps(10)))
                .containsExactlyInAnyOrder(
                        "0: 0 to 1 pays 1",
                        "0: 1 to 2 pays 10",
                        "0: 2 to 3 pays 100",
                        "0: 3 to 4 pays 1000",
                        "0: 4 to 5 pays 10000",
                        "0: 5 to 6 pays 100000, terminated",
                        "1: 1 to 2 pays 10",
                        "1: 2 to 5 pays 11100, terminated",
                        "1: 5 to 6 pays 100000, terminated",
                        "2: 0 to 6 pays 111111, terminated");
    }

    @Test
    void theStepLimitCountsTurnsAndTruncatesThoseWhoArePresent() {
        assertThat(transitions(Pipeline.of("recording", () -> GameEnvironment.of(new Shifts()))
                        .set("step_limit", 2)
                        .steps(4)))
                .containsExactlyInAnyOrder(
                        "0: 0 to 1 pays 1",
                        "0: 1 to 2 pays 10, truncated",
                        "1: 1 to 2 pays 10, truncated",
                        "2: 0 to 2 pays 11, terminated");
    }

    @Test
    void anEvaluationGivesEachSeatItsWholeGame() {
        Evaluation evaluation = Pipeline.of("ppo", () -> GameEnvironment.of(new Shifts()))
                .steps(10)
                .set("eval.final_episodes", 3)
                .train()
                .evaluation();
        assertThat(evaluation.meanReturn()).isEqualTo(111_111);
        assertThat(evaluation.meanLength()).isEqualTo((6 + 3 + 1) / 3.0);
    }

    @Test
    void theCriticLearnsFromTheWholeStateAndThePolicyActsWithoutIt() {
        Result<float[], Integer> result = Pipeline.of("ppo", () -> GameEnvironment.of(new Guess()))
                .steps(20_000)
                .out(folder)
                .train();
        assertThat(result.progress().metrics().get("train/explained_variance")).isGreaterThan(0.9);
        Policy<float[], Integer> stored = Policy.load(folder, float[].class, Integer.class);
        for (int agent = 0; agent < 2; agent++) {
            assertThat(stored.act(new Guess().observe(agent), _ -> true)).isEqualTo(agent);
        }
    }

    @Test
    void eachRoleHasLayersOfItsOwn() {
        Set<String> owners = new TreeSet<>();
        Pipeline.of("ppo", () -> GameEnvironment.of(new Guess()))
                .network((parameters, observations) -> {
                    owners.add(parameters.prefix());
                    return observations;
                })
                .steps(10)
                .train();
        assertThat(owners).hasSize(2).anyMatch(name -> name.contains("role0")).anyMatch(name -> name.contains("role1"));
    }

    @Test
    void aRulePlaysEveryAgentOfATeam() {
        Result<?, ?> result = Pipeline.of("ppo", "spread")
                .steps(10)
                .set("eval.final_episodes", 60)
                .train();
        assertThat(result.baseline("assignment").evaluation().truncated()).isZero();
        assertThat(result.baseline("random").evaluation().truncated()).isGreaterThan(50);
    }

    @Test
    void aGameThatNeverAsksForADecisionIsRefused() {
        assertThatThrownBy(Pipeline.of(
                        "ppo",
                        () -> GameEnvironment.of(new Shifts() {
                            @Override
                            public boolean isActing(int agent) {
                                return false;
                            }
                        }))::train)
                .hasMessageContaining("no agent acted");
    }

    @Test
    void soAreCopiesThatShareOneGame() {
        Shifts shared = new Shifts();
        assertThatThrownBy(Pipeline.of("ppo", () -> GameEnvironment.of(shared))::train)
                .hasMessageContaining("the same Game object");
    }

    private static List<String> transitions(Pipeline<float[], Integer> pipeline) {
        List<String> seen = new ArrayList<>();
        pipeline.provider(new Recording(step -> {
                    for (int row = 0; row < step.size(); row++) {
                        if (!step.isIdle(row)) {
                            seen.add("%.0f: %.0f to %.0f pays %.0f%s"
                                    .formatted(
                                            step.observations().floats()[2 * row],
                                            step.observations().floats()[2 * row + 1],
                                            step.nextObservations().floats()[2 * row + 1],
                                            step.rewards()[row],
                                            step.terminated()[row]
                                                    ? ", terminated"
                                                    : step.truncated()[row] ? ", truncated" : ""));
                        }
                    }
                }))
                .train();
        return seen;
    }

    /** An algorithm that always takes action 0, and hands on what it observes. */
    private record Recording(Consumer<Transitions> observer)
            implements AlgorithmProvider<NoSettings>, Algorithm, Agent {
        @Override
        public String id() {
            return "recording";
        }

        @Override
        public String description() {
            return id();
        }

        @Override
        public Class<NoSettings> settings() {
            return NoSettings.class;
        }

        @Override
        public boolean takesStreams() {
            return true;
        }

        @Override
        public Algorithm create(NoSettings settings, Task task) {
            return this;
        }

        @Override
        public Learner learner(Resources resources) {
            return this;
        }

        @Override
        public PolicyHead policy(Node observations) {
            return new PolicyHead.Values(observations.times(0));
        }

        @Override
        public double discount() {
            return 1;
        }

        @Override
        public void act(Tensor observations, @Nullable Tensor masks, Tensor actions) {}

        @Override
        public void act(Tensor observations, @Nullable Tensor masks, Tensor actions, PartMasks parts, boolean[] idle) {}

        @Override
        public void observe(Transitions transitions) {
            observer.accept(transitions);
        }

        @Override
        public long updates() {
            return 0;
        }

        @Override
        public void sync(State state) {}
    }
}
