package dev.bellman.env.atari;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.State;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.graph.Node;
import dev.bellman.api.plugin.Setting;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Result;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Evaluation;
import dev.bellman.core.event.Listener;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Games in the real training loop, played by an agent that always takes one action and keeps what it sees. */
class WholeGameTest {
    private final List<Arcade> consoles = new ArrayList<>();
    private final List<Episode> episodes = new ArrayList<>();
    private final List<String> lessons = new ArrayList<>();

    public record OneTrickSettings(
            @Setting(doc = "The action.") int action) {}

    private final class OneTrick implements AlgorithmProvider<OneTrickSettings> {
        @Override
        public String id() {
            return "one-trick";
        }

        @Override
        public String description() {
            return "Always the same action";
        }

        @Override
        public Class<OneTrickSettings> settings() {
            return OneTrickSettings.class;
        }

        @Override
        public Algorithm create(OneTrickSettings settings, Task task) {
            return new Player(settings.action());
        }
    }

    private final class Player implements Algorithm, Agent {
        private final int action;

        Player(int action) {
            this.action = action;
        }

        @Override
        public Learner learner(Resources resources) {
            return this;
        }

        @Override
        public PolicyHead policy(Node observations) {
            Node choice = Node.constant(Tensor.ofInts(Shape.of(1), action)).oneHot(3);
            return new PolicyHead.Values(choice.broadcast(Shape.of(observations.dim(0), 3)));
        }

        @Override
        public double discount() {
            return 0.9;
        }

        @Override
        public void act(Tensor observations, Tensor masks, Tensor actions) {
            actions.ints()[0] = action;
        }

        @Override
        public void observe(Transitions step) {
            lessons.add(step.rewards()[0] + (step.terminated()[0] ? " ends" : ""));
        }

        @Override
        public long updates() {
            return 0;
        }

        @Override
        public void sync(State state) {}
    }

    private Result<byte[], Integer> play(int action, int steps, String settings) {
        return Pipeline.of("one-trick", () -> {
                    consoles.add(new Arcade());
                    return consoles.getLast().game(settings);
                })
                .provider(new OneTrick())
                .preprocess("clip-reward")
                .set("algorithm.action", action)
                .set("eval", Map.of("final_episodes", 1, "step_limit", 40))
                .steps(steps)
                .listener(new Listener() {
                    @Override
                    public void episode(Episode episode) {
                        episodes.add(episode);
                    }
                })
                .train();
    }

    @Test
    void fiveLivesAreFiveLearningEpisodesOneResetAndOneUnclippedScore() {
        Result<byte[], Integer> result = play(1, 5, "frame_skip: 1");
        assertThat(lessons).hasSize(5).containsOnly("1.0 ends");
        assertThat(episodes).containsExactly(new Episode(5, 0, 35, 5, false));
        assertThat(result.meanReturn()).isEqualTo(35);
        // One console is switched on for this game, for the next, for the evaluation, and for random play.
        assertThat(consoles).extracting(console -> console.restarts).containsExactly(4);
    }

    @Test
    void aPolicyThatNeverFiresIsCutAtTheCapAndTheSummarySaysSo() {
        Result<byte[], Integer> result = play(0, 5, "");
        assertThat(result.evaluation()).isEqualTo(new Evaluation(1, 0, 0, 40, 1));
        assertThat(result.summary()).containsEntry("truncated_episodes", 1);
    }
}
