package dev.bellman.pipeline;

import dev.bellman.api.State;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.Environment;
import dev.bellman.api.graph.Node;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.Pipeline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An algorithm that always prefers action 0, and writes down what copy 0 shows it. */
final class Spy implements AlgorithmProvider<NoSettings> {
    final List<String> seen = new ArrayList<>();

    <O> Pipeline<O, Integer> on(Supplier<Environment<O, Integer>> environment) {
        return Pipeline.of("spy", environment).provider(this).set("eval.every_steps", 0);
    }

    @Override
    public String id() {
        return "spy";
    }

    @Override
    public String description() {
        return "Watches";
    }

    @Override
    public Class<NoSettings> settings() {
        return NoSettings.class;
    }

    @Override
    public Algorithm create(NoSettings settings, Task task) {
        return new Algorithm() {
            @Override
            public Learner learner(Resources resources) {
                return new Watching();
            }

            @Override
            public PolicyHead policy(Node observations) {
                return new PolicyHead.Values(
                        Node.constant(Tensor.ofFloats(Shape.of(2), 9, 2)).repeatRows(observations.dim(0)));
            }

            @Override
            public double discount() {
                return 0.9;
            }
        };
    }

    private final class Watching implements Agent {
        @Override
        public void act(Tensor observations, Tensor masks, Tensor actions) {
            Arrays.setAll(actions.ints(), row -> Choices.isLegal(masks, row, 0) ? 0 : 1);
        }

        @Override
        public void observe(Transitions batch) {
            seen.add(row(batch.observations()) + ">" + row(batch.nextObservations())
                    + (batch.rewards()[0] == 1 ? "" : " pays " + batch.rewards()[0])
                    + (batch.terminated()[0] ? " terminated" : "") + (batch.truncated()[0] ? " truncated" : ""));
        }

        @Override
        public long updates() {
            return 0;
        }

        @Override
        public void sync(State state) {}

        private static String row(Tensor batch) {
            return IntStream.range(0, batch.rowSize())
                    .mapToObj(i -> "" + (int) batch.get(i))
                    .collect(Collectors.joining());
        }
    }
}
