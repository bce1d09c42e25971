package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.core.DecisionStream;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Session;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Listener;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class SessionStreamsTest {
    @TempDir
    Path folder;

    private final StreamSpy spy = new StreamSpy();
    private final List<Episode> episodes = new ArrayList<>();
    private final List<String> notices = new ArrayList<>();

    @Test
    void aLateRewardGoesToTheDecisionThatItNames() {
        try (Session<float[], Integer> session = open(spy.pipeline().lateRewards(10))) {
            session.start(at(0));
            long first = step(session, 1, false);
            long second = step(session, 2, false);
            long third = step(session, 3, true);
            session.reward(third, 300);
            session.partialReward(first, 10);
            session.reward(second, 200);
            assertThat(session.counts().learned()).isZero();
            session.reward(first, 90);
            session.reward(first, 5000);
            session.start(at(0));
            assertThat(session.counts()).isEqualTo(new Session.Counts(1, 3, 3, 0, 0, 1));
        }
        assertThat(spy.seen).containsExactly("0>1 pays 101", "1>2 pays 201", "2>3 pays 301 terminated");
        assertThat(episodes).containsExactly(new Episode(3, 0, 603, 3, false));
    }

    @Test
    void aDecisionWaitsUntilItsDeadlineAndNoLonger() {
        Session<float[], Integer> session = open(spy.pipeline().lateRewards(2, -50));
        try (session) {
            session.start(at(0));
            long first = step(session, 1, false);
            long second = step(session, 2, false);
            step(session, 3, false);
            long fourth = step(session, 4, false);
            session.reward(first, 100);
            session.reward(second, 200);
            session.reward(fourth, 400);
        }
        assertThat(spy.seen).containsExactly("0>1 pays -49", "1>2 pays 201 truncated", "3>4 pays 401 truncated");
        assertThat(session.counts()).isEqualTo(new Session.Counts(0, 4, 3, 1, 1, 1));
    }

    @Test
    void aSilentStreamLosesItsRowAndMayGoOnLater() {
        Session<float[], Integer> session = open(spy.pipeline().set("copies", 2));
        try (session) {
            DecisionStream<float[], Integer> silent = session.stream();
            silent.start(at(10));
            silent.act();
            silent.observe(new Step<>(at(11), 1, false));
            silent.act();
            session.start(at(0));
            DecisionStream<float[], Integer> third = session.stream();
            third.start(at(20));
            third.act();
            third.observe(new Step<>(at(21), 1, true));
            step(session, 1, true);
            silent.observe(new Step<>(at(12), 1, false));
            silent.act();
            silent.observe(new Step<>(at(13), 1, true));
        }
        assertThat(spy.seen)
                .containsExactlyInAnyOrder(
                        "10>11 pays 1 truncated",
                        "20>21 pays 1 terminated",
                        "0>1 pays 1 terminated",
                        "12>13 pays 1 terminated");
        assertThat(session.counts()).isEqualTo(new Session.Counts(2, 5, 4, 1, 0, 0));
        assertThat(notices).singleElement().asString().contains("More than 2 streams");
    }

    @Test
    void aCrashedSessionEndsItsTracesAndCountsWhatItLost() throws IOException {
        Path crashed = folder.resolve("crashed");
        long lost;
        try (Session<float[], Integer> session = open(spy.pipeline()
                .lateRewards(10)
                .set("checkpoint.every_seconds", 0)
                .out(folder.resolve("run")))) {
            session.start(at(0));
            session.reward(step(session, 1, false), 10);
            session.reward(step(session, 2, false), 20);
            step(session, 3, false);
            lost = step(session, 4, false);
            Logs.copy(folder.resolve("run"), crashed);
        }
        spy.seen.clear();
        assertThatThrownBy(() -> open(spy.pipeline().resumeOrStart(crashed))).hasMessageContaining("late rewards");
        try (Session<float[], Integer> session =
                open(spy.pipeline().lateRewards(10).resumeOrStart(crashed))) {
            assertThat(spy.seen).containsExactly("1>2 pays 21 truncated");
            assertThat(session.counts()).isEqualTo(new Session.Counts(0, 4, 2, 2, 0, 0));
            session.start(at(0));
            assertThat(step(session, 1, true)).isGreaterThan(lost + 1000);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ppo", "dqn"})
    void everyDecisionOfManyThreadsIsLearnedFromOrDropped(String algorithm) throws Exception {
        AtomicLong made = new AtomicLong();
        CountDownLatch finished = new CountDownLatch(1);
        Session<float[], Integer> session =
                open(Pipeline.of(algorithm).set("copies", 101).set("threads", 1).out(folder));
        try (session;
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<?> stuck = threads.submit(() -> {
                session.start(at(0));
                session.act();
                made.incrementAndGet();
                return finished.await(2, TimeUnit.MINUTES);
            });
            List<Callable<Object>> streams = Collections.nCopies(100, () -> {
                Thread.currentThread().interrupt();
                try (DecisionStream<float[], Integer> stream = session.stream()) {
                    for (int i = 0; i < 35; i++) {
                        if (i % 10 == 0) {
                            stream.start(at(0));
                        }
                        stream.act();
                        stream.observe(new Step<>(at(i), 1, i % 10 == 9), Map.of("last", (double) i));
                    }
                    stream.act();
                }
                return made.addAndGet(36);
            });
            for (Future<Object> stream : threads.invokeAll(streams)) {
                stream.get();
            }
            finished.countDown();
            stuck.get();
        }
        assertThat(session.counts()).isEqualTo(new Session.Counts(300, made.get(), 3500, 101, 0, 0));
        assertThat(episodes)
                .allMatch(episode -> episode.score() == 10 && episode.metrics().get("last") % 10 == 9);
        assertThat(folder.resolve("summary.json")).content().contains("\"dropped_decisions\" : 101");
        assertThatThrownBy(() -> session.stream().start(at(0))).hasMessage("The session is closed");
    }

    @Test
    void badInputFailsOnlyItsOwnCall() {
        try (Session<float[], Integer> session = open(spy.pipeline().set("copies", 2))) {
            DecisionStream<float[], Integer> other = session.stream();
            assertThatThrownBy(() -> other.start(new float[] {Float.NaN})).hasMessageContaining("not valid");
            session.start(at(0));
            session.act();
            assertThatThrownBy(() -> session.observe(new Step<>(at(1), Double.NaN, true)))
                    .hasMessageContaining("the reward is NaN");
            session.observe(new Step<>(at(1), 1, true));
            assertThatThrownBy(() -> session.reward(0, 1)).hasMessageContaining("lateRewards");
            assertThatThrownBy(() -> session.maskedStream(_ -> true)).hasMessageContaining("just as its session does");
        }
        assertThat(spy.seen).containsExactly("0>1 pays 1 terminated");
    }

    public record Switches(boolean first, boolean second) {}

    @Test
    void eachStreamHasItsOwnConstraintAndOneThatThrowsFailsOnlyItsCall() {
        AtomicBoolean broken = new AtomicBoolean();
        Switches on = new Switches(true, true);
        Switches off = new Switches(false, false);
        try (Session<float[], Switches> session = Pipeline.of("ppo")
                .set("copies", 2)
                .set("threads", 1)
                .session(Box.unbounded(1), (RecordSpace<Switches>) ActionSpace.of(Switches.class), on::equals)) {
            DecisionStream<float[], Switches> faulty = session.constrainedStream(action -> {
                assertThat(broken).isFalse();
                return action.equals(off);
            });
            faulty.start(at(0));
            session.start(at(0));
            broken.set(true);
            assertThatThrownBy(faulty::act).hasMessageStartingWith("The simulator failed to say which actions");
            assertThat(session.act()).isEqualTo(on);
            broken.set(false);
            assertThat(faulty.act()).isEqualTo(off);
        }
    }

    @Test
    void aPrefillsColumnsCanBeNamed() throws IOException {
        Path log = Files.writeString(folder.resolve("log.csv"), "place,action,reward,terminated\n0,1,1,1\n0,0,0,1");
        try (Session<float[], Integer> session = open(Pipeline.of("dqn")
                .set("prefill", log)
                .set("data.observation", List.of("place"))
                .set("algorithm.warmup_steps", 0)
                .set("threads", 1))) {
            for (int i = 0; i < 300; i++) {
                session.start(at(5));
                session.act();
                session.observe(new Step<>(at(5), 0, true));
            }
            assertThat(session.policy().act(at(0))).isEqualTo(1);
        }
    }

    @Test
    void whatCannotBeHonouredIsRefused() {
        assertThatThrownBy(() -> open(Pipeline.of("spy").provider(new Spy()).set("copies", 2)))
                .hasMessageContaining("neither several streams");
        assertThatThrownBy(Pipeline.of("ppo", "cartpole").lateRewards(5)::train).hasMessageContaining("Only a session");
        try (Session<float[], Integer> session = open(Pipeline.of("ppo"))) {
            assertThatThrownBy(session::stream).hasMessageContaining("set copies");
        }
    }

    /** Only the late reward of an episode's last step tells whether its first action matched the cue. */
    @ParameterizedTest
    @CsvSource({"q-learning, 2000", "dqn, 4000", "pqn, 8000", "reinforce, 4000", "a2c, 6000", "ppo, 6000"})
    void everyLearnerLearnsFromStreamsThatTakeTurnsAtRandom(String algorithm, int steps) {
        try (Session<Integer, Integer> session = Pipeline.of(algorithm)
                .set("copies", 3)
                .set("threads", 1)
                .lateRewards(20)
                .steps(steps)
                .session(new Discrete(4), new Discrete(2), _ -> true)) {
            List<DecisionStream<Integer, Integer>> streams = Stream.generate(() -> session.maskedStream(_ -> true))
                    .limit(3)
                    .toList();
            int[] places = {-1, -1, -1};
            Deque<Runnable> rewards = new ArrayDeque<>();
            Rng random = new Rng(1);
            while (!session.isDone()) {
                int index = Math.min(random.nextInt(3), random.nextInt(3));
                DecisionStream<Integer, Integer> stream = streams.get(index);
                if (places[index] < 0) {
                    places[index] = random.nextInt(2);
                    stream.start(places[index]);
                }
                int place = places[index];
                int action = stream.act();
                long decision = stream.decision();
                places[index] = place >= 2 ? -1 : action == place ? 3 : 2;
                stream.observe(new Step<>(Math.max(places[index], 0), 0, place >= 2));
                rewards.add(() -> session.reward(decision, place == 3 ? 1 : 0));
                if (rewards.size() > 5) {
                    rewards.remove().run();
                }
            }
            assertThat(Stream.of(0, 1).map(cue -> session.policy().act(cue, _ -> true)))
                    .containsExactly(0, 1);
            assertThat(session.counts().expired()).isZero();
        }
    }

    /** The long road pays more, but takes so long that the short one is better. */
    @Test
    void sacLearnsFromStreamsAndTheirTimes() {
        try (Session<float[], float[]> session = Pipeline.of("sac")
                .set("copies", 2)
                .set("threads", 1)
                .set("algorithm.network.hidden", List.of(16))
                .steps(3000)
                .session(Box.unbounded(1), Box.of(-1, 1, 1))) {
            List<DecisionStream<float[], float[]>> streams = List.of(session.stream(), session.stream());
            while (!session.isDone()) {
                streams.forEach(stream -> stream.start(at(0)));
                for (DecisionStream<float[], float[]> stream : streams) {
                    boolean longRoad = stream.act()[0] > 0;
                    stream.observe(new Step<>(at(longRoad ? 2 : 1), 0, false).withElapsed(longRoad ? 500 : 1));
                    stream.act();
                    stream.observe(new Step<>(at(0), longRoad ? 2 : 1, true));
                }
            }
            assertThat(session.policy().act(at(0))[0]).isNegative();
        }
    }

    /** The cue must be remembered while the row is idle, and forgotten when another stream takes the row. */
    @Test
    void aRecurrentPolicyRemembersEachStream() {
        Pipeline<?, ?> pipeline = Pipeline.of("ppo")
                .set("copies", 3)
                .set("threads", 1)
                .set("algorithm.network.recurrent", "gru")
                .steps(12_000);
        try (Session<float[], Integer> session = open(pipeline)) {
            List<DecisionStream<float[], Integer>> streams =
                    Stream.generate(session::stream).limit(3).toList();
            int[] cues = new int[3];
            int[] lengths = new int[3];
            Rng random = new Rng(1);
            while (!session.isDone()) {
                int index = random.nextInt(3);
                if (lengths[index] % 3 == 0) {
                    cues[index] = random.nextInt(2);
                    streams.get(index).start(at(2 * cues[index] - 1));
                }
                boolean last = ++lengths[index] % 3 == 0;
                boolean right = streams.get(index).act() == cues[index];
                streams.get(index).observe(new Step<>(at(0), last && right ? 1 : 0, last));
            }
        }
        assertThat(episodes.reversed().stream()
                        .limit(200)
                        .mapToDouble(Episode::score)
                        .sum())
                .isGreaterThan(170);
    }

    private Session<float[], Integer> open(Pipeline<?, ?> pipeline) {
        return pipeline.listener(new Listener() {
                    @Override
                    public void episode(Episode episode) {
                        episodes.add(episode);
                    }

                    @Override
                    public void notice(String message) {
                        notices.add(message);
                    }
                })
                .session(Box.unbounded(1), new Discrete(2));
    }

    private static long step(Session<float[], Integer> session, int next, boolean terminated) {
        session.act();
        session.observe(new Step<>(at(next), 1, terminated));
        return session.decision();
    }

    private static float[] at(int place) {
        return new float[] {place};
    }
}
