package dev.bellman.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import dev.bellman.core.Session;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.Progress;
import dev.bellman.core.event.RunInterruptedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SessionTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"dqn", "pqn", "reinforce", "a2c", "ppo"})
    void aSessionTellsItsListenersAndFillsItsFolder(String algorithm) throws IOException {
        List<Object> heard = new ArrayList<>();
        List<Progress> progress = new ArrayList<>();
        Pipeline<?, ?> pipeline = Pipeline.of(algorithm)
                .out(folder)
                .onProgress(progress::add)
                .listener(new Listener() {
                    @Override
                    public void started(Start start) {
                        heard.add(start.folder());
                    }

                    @Override
                    public void episode(Episode episode) {
                        heard.add(episode);
                    }
                });
        Policy<float[], Integer> policy;
        try (Session<float[], Integer> session = open(pipeline)) {
            play(session, 2);
            policy = session.policy();
        }
        assertThat(heard)
                .containsExactly(Optional.of(folder), new Episode(3, 0, 3, 3, false), new Episode(6, 0, 3, 3, false));
        assertThat(progress.getLast().steps()).isEqualTo(6);
        assertThat(Logs.episodes(folder)).containsExactly("[3, 0, 3.0, 3, false]", "[6, 0, 3.0, 3, false]");
        assertThat(Files.readString(folder.resolve("summary.json")))
                .contains("\"steps\" : 6", "\"training_mean_return\" : 3.0");
        assertThat(folder.resolve("config.yaml")).content().contains("id: " + algorithm);
        assertThat(folder.resolve("report.html")).exists();
        assertThat(Policy.load(folder, float[].class, Integer.class).act(new float[] {1}))
                .isEqualTo(policy.act(new float[] {1}));
        assertThatThrownBy(() -> Pipeline.create().resume(folder)).hasMessageContaining("Session");
        assertThatThrownBy(() -> open(pipeline)).hasMessageContaining("already holds a run");
    }

    @ParameterizedTest
    @ValueSource(strings = {"steps", "budget_steps"})
    void learningEndsAfterItsStepsAndActingGoesOn(String key) {
        Spy spy = new Spy();
        try (Session<float[], Integer> session =
                open(Pipeline.of("spy").provider(spy).set(key, 4).out(folder))) {
            play(session, 1);
            assertThat(session.isDone()).isFalse();
            play(session, 2);
            assertThat(session.isDone()).isTrue();
            assertThat(folder.resolve("summary.json")).exists();
        }
        assertThat(spy.seen).hasSize(4);
    }

    @Test
    @Timeout(60)
    void aConditionStopsOrInterruptsIt() {
        try (Session<float[], Integer> session =
                open(Pipeline.of("dqn").stopWhen(progress -> progress.episodes() > 0))) {
            while (!session.isDone()) {
                play(session, 1);
            }
        }
        try (Session<float[], Integer> session =
                open(Pipeline.of("dqn").out(folder).interruptWhen(() -> true))) {
            assertThatThrownBy(() -> play(session, Integer.MAX_VALUE)).isInstanceOf(RunInterruptedException.class);
            assertThat(folder.resolve("policy.arrow")).exists();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"step_limit", "pass_mark", "eval.every_steps", "eval.final_episodes", "data.file", "preset"})
    void aSettingThatCannotBeHonouredIsRefusedByName(String key) {
        assertThatThrownBy(() -> open(Pipeline.of("dqn").set(key, 4).out(folder)))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("cannot honour " + key);
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource({"dqn, false", "ppo, false", "dqn, true", "ppo, true"})
    void oneStreamResumesToTheSameBytes(String algorithm, boolean late) throws IOException {
        playInto(folder.resolve("whole"), algorithm, late, 700);
        playInto(folder.resolve("parts"), algorithm, late, 400);
        playInto(folder.resolve("parts"), algorithm, late, 700);
        assertThat(Logs.weights(folder.resolve("parts"))).isEqualTo(Logs.weights(folder.resolve("whole")));
        assertThat(Logs.episodes(folder.resolve("parts")))
                .hasSize(700)
                .isEqualTo(Logs.episodes(folder.resolve("whole")));
        assertThatThrownBy(() -> Pipeline.create()
                        .resumeOrStart(folder.resolve("parts"))
                        .session(Box.unbounded(2), new Discrete(2)))
                .hasMessageContaining("but this one has");
    }

    private static void playInto(Path run, String algorithm, boolean late, int episodes) {
        Pipeline<?, ?> pipeline = Pipeline.of(algorithm).set("threads", 1).resumeOrStart(run);
        try (Session<float[], Integer> session = open(late ? pipeline.lateRewards(5) : pipeline)) {
            for (long episode = session.counts().episodes(); episode < episodes; episode++) {
                session.start(new float[] {episode % 5});
                for (int step = 1; step <= 3; step++) {
                    int action = session.act();
                    session.observe(new Step<>(new float[] {step}, action, step == 3));
                    if (late) {
                        session.reward(session.decision(), step);
                    }
                }
            }
        }
    }

    @Test
    void aResumeDoesNotDropOut() {
        assertThatThrownBy(() -> Pipeline.create().out(folder.resolve("other")).resume(folder))
                .hasMessageContaining("out cannot name another");
    }

    private static Session<float[], Integer> open(Pipeline<?, ?> pipeline) {
        return pipeline.session(Box.unbounded(1), new Discrete(2));
    }

    private static void play(Session<float[], Integer> session, int episodes) {
        Scripted simulator = Scripted.lasting(3);
        for (int episode = 0; episode < episodes; episode++) {
            session.start(simulator.reset(episode));
            for (int step = 0; step < 3; step++) {
                session.observe(simulator.step(session.act()));
            }
        }
    }
}
