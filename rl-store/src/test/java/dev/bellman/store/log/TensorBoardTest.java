package dev.bellman.store.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.store.Python;
import dev.bellman.store.Snapshot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TensorBoardTest {
    @TempDir
    Path folder;

    /** Python's reader, which is what --load_fast=false uses, follows a folder that takes on each state of the run in turn. */
    @Test
    void aRunningTensorBoardFollowsTwoResumes() throws Exception {
        Path run = Files.createDirectory(folder.resolve("run"));
        Snapshot checkpoint = null;
        for (int attempt = 0; attempt < 3; attempt++) {
            try (RunLog log = RunLog.open(run)) {
                if (checkpoint != null) {
                    checkpoint.restore(log);
                }
                log.metrics(attempt + 1, 0, Map.of("loss", 1.0));
                checkpoint = Snapshot.of(log);
                log.metrics(attempt + 2, 0, Map.of("loss", 9.0));
                log.metrics(attempt + 3, 0, Map.of("loss", 9.0));
            }
            Path copy = Files.createDirectory(folder.resolve("state" + attempt));
            for (String name : run.toFile().list()) {
                Files.copy(run.resolve(name), copy.resolve(name));
            }
        }
        String script = """
                import pathlib, sys
                from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator

                top = pathlib.Path(sys.argv[1])
                live = top / "live"
                live.mkdir()
                running = EventAccumulator(str(live))
                for attempt in range(3):
                    state = top / f"state{attempt}"
                    for file in live.iterdir():
                        if not (state / file.name).exists():
                            file.unlink()
                    for file in state.iterdir():
                        (live / file.name).write_bytes(file.read_bytes())
                    running.Reload()
                for reader in running, EventAccumulator(str(live)).Reload():
                    print([(event.step, event.tensor_proto.float_val[0]) for event in reader.Tensors("loss")])
                """;
        assertThat(Python.run(script, folder))
                .hasSize(2)
                .containsOnly("[(1, 1.0), (2, 1.0), (3, 1.0), (4, 9.0), (5, 9.0)]");
    }
}
