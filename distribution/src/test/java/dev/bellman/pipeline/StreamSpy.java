package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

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
import dev.bellman.api.graph.Node;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.Pipeline;
import java.util.ArrayList;
import java.util.List;

/** An algorithm that takes streams, and writes down each transition with the note that it made at its decision. */
final class StreamSpy implements AlgorithmProvider<NoSettings> {
    final List<String> seen = new ArrayList<>();

    Pipeline<?, ?> pipeline() {
        return Pipeline.of(id()).provider(this);
    }

    @Override
    public String id() {
        return "stream-spy";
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
    public boolean takesStreams() {
        return true;
    }

    @Override
    public Algorithm create(NoSettings settings, Task task) {
        Algorithm plain = new Spy().create(settings, task);
        return new Algorithm() {
            @Override
            public Learner learner(Resources resources) {
                return new Watching(Batch.of(task.copies()).withFloats("seen"));
            }

            @Override
            public PolicyHead policy(Node observations) {
                return plain.policy(observations);
            }

            @Override
            public double discount() {
                return plain.discount();
            }
        };
    }

    private final class Watching implements Agent {
        private final Batch notes;

        Watching(Batch notes) {
            this.notes = notes;
        }

        @Override
        public void act(Tensor observations, Tensor masks, Tensor actions) {
            throw new AssertionError("Its rows are streams");
        }

        @Override
        public void act(Tensor observations, Tensor masks, Tensor actions, PartMasks partMasks, boolean[] idle) {
            for (int row = 0; row < idle.length; row++) {
                notes.floats("seen")[row] = idle[row] ? Float.NaN : observations.floats()[row];
            }
        }

        @Override
        public Batch notes() {
            return notes;
        }

        @Override
        public void observe(Transitions step) {
            for (int row = 0; row < step.size(); row++) {
                if (!step.isIdle(row)) {
                    assertThat(notes.floats("seen")[row])
                            .isEqualTo(step.observations().floats()[row]);
                    seen.add((int) step.observations().get(row) + ">"
                            + (int) step.nextObservations().get(row) + " pays " + (int) step.rewards()[row]
                            + (step.terminated()[row] ? " terminated" : "")
                            + (step.truncated()[row] ? " truncated" : ""));
                }
            }
        }

        @Override
        public long updates() {
            return 0;
        }

        @Override
        public void sync(State state) {}
    }
}
