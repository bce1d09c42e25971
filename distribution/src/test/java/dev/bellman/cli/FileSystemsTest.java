package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.core.config.Configuration;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.run.OutputDirectory;
import dev.bellman.core.run.Runner;
import dev.bellman.store.AtomicFile;
import dev.bellman.store.RunFolder;
import dev.bellman.store.RunLock;
import dev.bellman.store.Snapshot;
import dev.bellman.store.log.RunLog;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileSystemsTest {
    private final StrictFileSystem files = new StrictFileSystem();

    @TempDir
    Path folder;

    @Test
    void aRunNeedsNoFolderThatCanBeForced() {
        assertThat(train(files.wrap(folder.resolve("run")), new Listener() {}))
                .hasSameBinaryContentAs(train(folder.resolve("plain"), new Listener() {}));
        assertThat(files.foldersOpened).hasPositiveValue();
    }

    @Test
    void aReaderThatHoldsThePolicyToTheEndDoesNotEndTheRun() {
        Path run = folder.resolve("run");
        assertThat(train(files.wrap(run), readerOfThePolicy(run, true)))
                .hasSameBinaryContentAs(train(folder.resolve("plain"), new Listener() {}));
    }

    @Test
    void aReaderThatAllowsNoWriterCostsNoCheckpoint() {
        Path run = folder.resolve("run");
        Runner stopping = new Runner(List.of(), List.of(readerOfThePolicy(run, false)), () -> true);
        assertThatThrownBy(() -> stopping.train(configuration("1e15"), new OutputDirectory.Folder(files.wrap(run))))
                .isInstanceOf(RunInterruptedException.class);
        assertThat(run.resolve("checkpoints")).isNotEmptyDirectory();
        assertThat(run.resolve("policy.arrow")).hasContent("an earlier policy");
    }

    @Test
    void anyCommandFinishesTheLogsOfAKilledRunAndNoneThoseOfALiveOne() throws IOException {
        Path run = train(folder.resolve("run"), new Listener() {}).getParent();
        for (String command : List.of("eval", "report")) {
            try (RunLock _ = RunLock.open(new RunFolder(run));
                    RunLog log = RunLog.open(run)) {
                log.episode(7, 0, 1.5, 7, false);
                log.metrics(7, 1, Map.of("loss", 2.0));
                Snapshot.of(log);
                Rl.run(command, run).text();
                assertThat(RunLog.isUnfinished(run)).isTrue();
                for (String name : List.of("episodes.arrow", "metrics.arrow")) {
                    Files.copy(run.resolve(name), folder.resolve(name));
                }
            }
            for (String name : List.of("episodes.arrow", "metrics.arrow")) {
                byte[] finished = Files.readAllBytes(run.resolve(name));
                Files.move(folder.resolve(name), run.resolve(name), StandardCopyOption.REPLACE_EXISTING);
                assertThat(RunLog.isUnfinished(run)).isTrue();
                Rl.run(command, run).text();
                assertThat(run.resolve(name)).hasBinaryContent(finished);
            }
        }
    }

    private Listener readerOfThePolicy(Path run, boolean allowsWriters) {
        return new Listener() {
            @Override
            public void started(Start start) {
                AtomicFile.write(run.resolve("policy.arrow"), "an earlier policy");
                files.readers.put("policy.arrow", allowsWriters);
            }
        };
    }

    private static Configuration configuration(String steps) {
        return Resolver.resolve(
                Catalog.builtIn(),
                List.of(Layer.parse(
                        "{algorithm: q-learning, env: frozenlake, eval.final_episodes: 1, steps: " + steps + "}",
                        Origin.of("the test"))));
    }

    private static Path train(Path run, Listener listener) {
        new Runner(List.of(), List.of(listener), () -> false)
                .train(configuration("3"), new OutputDirectory.Folder(run));
        return Path.of(run.toString(), "policy.arrow");
    }
}
