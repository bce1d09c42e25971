package dev.bellman.core.session;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.collect.Collector;
import dev.bellman.core.collect.StreamAgent;
import dev.bellman.core.event.Episode;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a session's decisions reach its agent. */
sealed interface SessionLearner extends Stateful {
    /** Writes an action for each row that is deciding. */
    void act();

    /** The stream's action has been sent. */
    default void decided(StreamState stream) {}

    /** The collector has recorded the stream's step, which ended {@code episode} if there is one to report. */
    void recorded(StreamState stream, @Nullable Episode episode);

    /** The stream gives up its row in the middle of an episode. */
    default void abandoned(StreamState stream) {}

    /** Gives the agent the transitions that are ready, or at the {@code end} of training all that it can. */
    default void release(boolean end) {}

    /** The transitions that the agent has been given. */
    long learned();

    /** One stream whose rewards come with its steps, which any agent takes just as it takes one copy of an environment. */
    final class Direct implements SessionLearner {
        private final Agent agent;
        private final Collector collector;
        private final Consumer<Episode> finished;
        private final RecentRewards recent;
        private long learned;

        Direct(Agent agent, Collector collector, Consumer<Episode> finished, RecentRewards recent) {
            this.recent = recent;
            this.agent = agent;
            this.collector = collector;
            this.finished = finished;
        }

        @Override
        public void act() {
            Tensor states = agent.recurrentState();
            if (states != null && collector.length(0) == 0) {
                // A checkpoint may have come in the middle of an episode.
                Arrays.fill(states.floats(), 0);
            }
            Transitions step = collector.transitions();
            agent.act(step.observations(), step.masks(), step.actions(), collector);
        }

        @Override
        public void recorded(StreamState stream, @Nullable Episode episode) {
            agent.observe(collector.transitions());
            learned++;
            recent.add(collector.steps().rewards()[0]);
            if (episode != null) {
                finished.accept(episode);
            }
        }

        @Override
        public long learned() {
            return learned;
        }

        @Override
        public void sync(State state) {
            learned = state.sync("learned", learned);
        }
    }

    /** Several streams, or late rewards. */
    record Held(StreamAgent agent, Collector collector, HeldSteps steps) implements SessionLearner {
        @Override
        public void act() {
            agent.act();
        }

        @Override
        public void decided(StreamState stream) {
            stream.open = steps.open(stream.decision, collector.length(stream.row) == 0);
        }

        @Override
        public void recorded(StreamState stream, @Nullable Episode episode) {
            steps.close(Objects.requireNonNull(stream.open), stream.row, episode);
            stream.open = null;
        }

        @Override
        public void abandoned(StreamState stream) {
            steps.abandon(stream.row, stream.open);
            stream.open = null;
        }

        @Override
        public void release(boolean end) {
            if (end) {
                steps.flush();
            } else {
                steps.release();
            }
        }

        @Override
        public long learned() {
            return steps.released();
        }

        @Override
        public void sync(State state) {
            steps.sync(state);
        }
    }
}
