package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plugins that hang, exit or print, which only a command in a process of its own can show. */
@Timeout(300)
@DisabledOnOs(OS.WINDOWS)
class PluginProcessTest {
    private static final String HANG =
            "java.nio.file.Files.writeString(java.nio.file.Path.of(\"pid\"), ProcessHandle.current().pid() + \"\\n\"); Thread.sleep(Long.MAX_VALUE)";
    private static final String PLACE = "the plugin sim.jar, in Sim$Copy.step (Sim.java:17)";
    private static final String TRAIN = "train q-learning sim --steps 20 --set eval.final_episodes=2 --out run";
    private static final String SWEEP = "sweep sweep.yaml";

    private final List<ProcessHandle> started = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void endProcesses() {
        started.forEach(ProcessHandle::destroyForcibly);
    }

    @ParameterizedTest
    @ValueSource(strings = {TRAIN, SWEEP})
    void aSignalSaysWhereItWaitsAndASecondEndsIt(String command) throws Exception {
        TestPlugin.build(folder, "", HANG);
        Installation.Running running = start(command);
        ProcessHandle hung = hung();
        running.process().destroy();
        await(running.err(), "Still waiting for " + PLACE + ". A second Ctrl-C");
        assertThat(running.process().isAlive()).isTrue();

        running.process().destroy();
        assertThat(running.finish().status()).isEqualTo(Main.INTERRUPTED);
        awaitEnd(hung);
    }

    @Test
    void aHungWorkerEndsWhenItsSweepIsKilled() throws Exception {
        TestPlugin.build(folder, "", HANG);
        Installation.Running running = start(SWEEP);
        ProcessHandle worker = hung();
        assertThat(worker.pid()).isNotEqualTo(running.process().pid());
        running.process().destroyForcibly();
        awaitEnd(worker);
    }

    @Test
    void checkSaysUnaskedWhereItWaits() throws Exception {
        TestPlugin.build(folder, "", HANG);
        Installation.Running running = start("check sim");
        await(running.err(), "Still waiting for " + PLACE);
        running.process().destroy();
        Rl stopped = running.finish();
        assertThat(stopped.status()).isEqualTo(Main.INTERRUPTED);
        assertThat(stopped.err()).contains("Stopped while waiting for " + PLACE);
    }

    @ParameterizedTest
    @ValueSource(strings = {TRAIN, "check sim", SWEEP})
    void anExitIsAFailureThatNamesItsCaller(String command) throws Exception {
        TestPlugin.build(folder, "", "System.exit(0)");
        Rl ended = start(command).finish();
        assertThat(ended.status()).isEqualTo(Main.FAILED);
        assertThat(ended.out() + ended.err()).contains("System.exit was called by " + PLACE);
    }

    @ParameterizedTest
    @ValueSource(strings = {TRAIN, SWEEP, "list"})
    void whatAPluginPrintsStaysOutOfTheJson(String command) throws Exception {
        TestPlugin.build(
                folder,
                "System.out.println(\"from Java\"); try { new ProcessBuilder(\"echo\", \"from a child\").inheritIO().start().waitFor(); } catch (Exception e) {}",
                "System.out.print(\"no end of line\")");
        Rl ended = start(command + " --json").finish();
        assertThat(ended.json().isObject()).isTrue();
        assertThat(ended.err()).contains("from Java", "from a child");
    }

    private Installation.Running start(String command) throws IOException {
        Files.writeString(
                folder.resolve("sweep.yaml"),
                "base: {algorithm: q-learning, env: sim, steps: 20, eval.final_episodes: 2}\nseeds: [1]");
        List<String> words = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        words.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        words.addAll(
                List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"), Main.class.getName()));
        words.addAll(List.of((command + " --plugins sim.jar").split(" ", -1)));
        Path out = folder.resolve("out.txt");
        Path err = folder.resolve("err.txt");
        Process process = new ProcessBuilder(words)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        started.add(process.toHandle());
        return new Installation.Running(process, out, err);
    }

    /** The process whose step has begun to hang. */
    private ProcessHandle hung() throws Exception {
        ProcessHandle process = ProcessHandle.of(
                        Long.parseLong(await(folder.resolve("pid"), "\n").strip()))
                .orElseThrow();
        started.add(process);
        return process;
    }

    private static String await(Path file, String text) throws Exception {
        while (true) {
            String content = Files.exists(file) ? Files.readString(file) : "";
            if (content.contains(text)) {
                return content;
            }
            Thread.sleep(20);
        }
    }

    /** A process that has ended but that nobody has reaped, as in a container, is alive but has no command. */
    private static void awaitEnd(ProcessHandle process) throws InterruptedException {
        while (process.isAlive() && process.info().command().isPresent()) {
            Thread.sleep(20);
        }
    }
}
