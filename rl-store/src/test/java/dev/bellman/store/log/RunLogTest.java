package dev.bellman.store.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.State;
import dev.bellman.store.Python;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunLogTest {
    @TempDir
    Path run;

    @Test
    void arrowReadsARunningLogAsAStreamAndAFinishedOneAsAFile() throws IOException {
        List<String> episodes = List.of("1\t1\t0.5\t11\tfalse", "2\t0\t1.0\t12\tfalse", "3\t1\t1.5\t13\ttrue");
        List<String> metrics = List.of("3\t0.3\ttime/fps\t3.0", "3\t0.3\ttrain/λ\t-1.5");
        try (RunLog log = RunLog.open(run)) {
            play(log, 1, 3);
            save(log);
            assertThat(rows("episodes.arrow", false)).isEqualTo(episodes);
            assertThat(rows("metrics.arrow", false)).isEqualTo(metrics);
        }
        assertThat(rows("episodes.arrow", true)).isEqualTo(episodes);
        assertThat(rows("metrics.arrow", true)).isEqualTo(metrics);
        List<String> own = new ArrayList<>();
        Episodes.read(
                run,
                (step, copy, sum, length, cut) ->
                        own.add(step + "\t" + copy + "\t" + sum + "\t" + length + "\t" + cut));
        assertThat(own).isEqualTo(episodes);
        own.clear();
        Metrics.read(run, (step, seconds, tag, value) -> own.add(step + "\t" + seconds + "\t" + tag + "\t" + value));
        assertThat(own).isEqualTo(metrics);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void restoringCutsBackToTheCheckpoint(boolean finished, @TempDir Path first) throws IOException {
        Numbers checkpoint;
        try (RunLog log = RunLog.open(first)) {
            play(log, 1, 40_000);
            checkpoint = save(log);
            play(log, 40_001, 40_100);
            save(log);
            if (finished) {
                log.close();
            }
            copy(first, run);
        }
        try (RunLog log = RunLog.open(run)) {
            log.sync(checkpoint.restorer());
            play(log, 40_001, 40_050);
        }
        assertThat(steps()).isEqualTo(LongStream.rangeClosed(1, 40_050).boxed().toList());
        assertThat(rows("episodes.arrow", true)).hasSize(40_050);
        assertThat(rows("metrics.arrow", true))
                .map(row -> row.split("\t")[0])
                .containsExactly("40000", "40000", "40050", "40050");
    }

    @Test
    void aBatchThatWasOnlyPartlyWrittenIsInvisible() throws IOException {
        try (RunLog log = RunLog.open(run)) {
            play(log, 1, 2);
            save(log);
            Files.write(run.resolve("episodes.arrow"), new byte[] {16, 0, 0, 0, 7, 7, 7}, StandardOpenOption.APPEND);
            assertThat(rows("episodes.arrow", false)).hasSize(2);
            assertThat(steps()).containsExactly(1L, 2L);
        }
    }

    @Test
    void aResumeCarriesOnWhenALogWasDamagedOrDeleted() throws IOException {
        Numbers checkpoint;
        try (RunLog log = RunLog.open(run)) {
            play(log, 1, 2);
            play(log, 3, 4);
            checkpoint = save(log);
        }
        Files.delete(run.resolve("metrics.arrow"));
        try (FileChannel file = FileChannel.open(run.resolve("episodes.arrow"), StandardOpenOption.WRITE)) {
            file.truncate(checkpoint.values().get("episodes_bytes") - 3);
        }
        try (RunLog log = RunLog.open(run)) {
            log.sync(checkpoint.restorer());
            play(log, 5, 5);
        }
        assertThat(steps()).containsExactly(1L, 2L, 5L);
        assertThat(rows("metrics.arrow", true)).hasSize(2);
    }

    @Test
    void openingDestroysNothingButLoggingStartsAfresh() throws IOException {
        RunLog.open(run).close();
        assertThat(rows("episodes.arrow", true)).isEmpty();
        try (RunLog log = RunLog.open(run)) {
            play(log, 1, 2);
        }
        RunLog.open(run).close();
        assertThat(steps()).containsExactly(1L, 2L);
        try (RunLog log = RunLog.open(run)) {
            play(log, 7, 7);
        }
        assertThat(steps()).containsExactly(7L);
    }

    @Test
    void aFullDiskIsOneClearMessage() throws IOException {
        Path full = Path.of("/dev/full");
        assumeTrue(Files.isWritable(full), "this system has no /dev/full");
        Files.createSymbolicLink(run.resolve("metrics.arrow"), full);
        try (RunLog log = RunLog.open(run)) {
            assertThatThrownBy(() -> {
                        play(log, 1, 2);
                        save(log);
                    })
                    .isInstanceOf(BellmanException.class)
                    .hasMessageStartingWith("Cannot write the logs in " + run)
                    .hasMessageContaining("space");
        }
    }

    @Test
    void anAlteredByteNeitherCrashesAReaderNorStopsAResume() throws IOException {
        try (RunLog log = RunLog.open(run)) {
            play(log, 1, 3);
        }
        Path file = run.resolve("metrics.arrow");
        byte[] whole = Files.readAllBytes(file);
        int refused = 0;
        for (int i = 1024; i < whole.length; i++) {
            byte[] altered = whole.clone();
            altered[i] ^= 0x7f;
            Files.write(file, altered);
            try {
                Metrics.read(run, (_, _, _, _) -> {});
            } catch (InvalidInputException e) {
                assertThat(e).hasMessageContaining("metrics.arrow is damaged");
                refused++;
            }
            new ArrowLog(file, Metrics.columns(), whole.length).close();
        }
        assertThat(refused).isPositive();
    }

    @Test
    void aFileThatIsNoLogIsRefused() throws IOException {
        Files.writeString(run.resolve("episodes.arrow"), "step,return\n".repeat(200));
        assertThatThrownBy(this::steps)
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("episodes.arrow is damaged");
    }

    @Test
    void pyarrowAndTensorBoardReadARunningAndAResumedRun(@TempDir Path running) throws Exception {
        Numbers checkpoint;
        try (RunLog log = RunLog.open(run)) {
            play(log, 1, 2);
            checkpoint = save(log);
            copy(run, running);
            play(log, 3, 9);
        }
        try (RunLog log = RunLog.open(run)) {
            log.sync(checkpoint.restorer());
            play(log, 3, 3);
        }
        String script = """
                import sys
                import pyarrow.ipc as ipc
                from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

                for folder, opener in (sys.argv[1], ipc.open_stream), (sys.argv[2], ipc.open_file):
                    episodes, metrics = (opener(f"{folder}/{name}.arrow").read_all() for name in ("episodes", "metrics"))
                    episodes.validate(full=True)
                    metrics.validate(full=True)
                    print(episodes.to_pylist()[-1], metrics.to_pylist()[-2])
                    print([(event.step, event.value) for event in EventAccumulator(folder).Reload().Scalars("time/fps")])
                """;
        assertThat(Python.run(script, running, run))
                .containsExactly(
                        "{'step': 2, 'copy': 0, 'return': 1.0, 'length': 12, 'truncated': False} {'step': 2, 'seconds': 0.2, 'tag': 'time/fps', 'value': 2.0}",
                        "[(2, 2.0)]",
                        "{'step': 3, 'copy': 1, 'return': 1.5, 'length': 13, 'truncated': True} {'step': 3, 'seconds': 0.3, 'tag': 'time/fps', 'value': 3.0}",
                        "[(2, 2.0), (3, 3.0)]");
    }

    private static void play(RunLog log, int first, int last) {
        for (int step = first; step <= last; step++) {
            log.episode(step, step % 2, step / 2.0, 10 + step, step % 3 == 0);
        }
        log.metrics(last, last / 10.0, Map.of("time/fps", (double) last, "train/λ", -1.5));
    }

    private static Numbers save(RunLog log) {
        Numbers numbers = new Numbers(new HashMap<>(), false);
        log.sync(numbers);
        return numbers;
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.list(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(file.getFileName()));
            }
        }
    }

    private List<Long> steps() {
        List<Long> steps = new ArrayList<>();
        Episodes.read(run, (step, _, _, _, _) -> steps.add(step));
        return steps;
    }

    private List<String> rows(String name, boolean finished) throws IOException {
        try (BufferAllocator allocator = new RootAllocator();
                FileChannel file = FileChannel.open(run.resolve(name));
                ArrowReader reader =
                        finished ? new ArrowFileReader(file, allocator) : new ArrowStreamReader(file, allocator)) {
            List<String> rows = new ArrayList<>();
            while (reader.loadNextBatch()) {
                reader.getVectorSchemaRoot()
                        .contentToTSVString()
                        .lines()
                        .skip(1)
                        .forEach(rows::add);
            }
            return rows;
        }
    }

    private record Numbers(Map<String, Long> values, boolean restoring) implements State {
        Numbers restorer() {
            return new Numbers(values, true);
        }

        @Override
        public long sync(String name, long value) {
            return values.computeIfAbsent(name, _ -> value);
        }

        @Override
        public void sync(String name, ByteBuffer block) {
            throw new UnsupportedOperationException();
        }

        @Override
        public State child(String name) {
            throw new UnsupportedOperationException();
        }
    }
}
