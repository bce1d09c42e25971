package dev.bellman.core.record;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Task;
import dev.bellman.api.env.Step;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.chain.Preprocessing;
import dev.bellman.core.config.DataSettings;
import dev.bellman.core.config.Spaces;
import dev.bellman.store.Python;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordingTest {
    private static final Spaces PAIRS = new Spaces(Box.unbounded(2), new Discrete(3), false);
    private static final String TABLE = """
            import sys
            import numpy as np
            import pyarrow as pa
            import pyarrow.feather as feather
            import pyarrow.ipc as ipc

            def save(name, write=feather.write_feather, **changes):
                columns = {
                    "note": ["a", "b", "c"],
                    "observation": [[0, 1], [2, 3], [8, 9]],
                    "action": [2, 0, 1],
                    "reward": [0.5, 1.0, -1.0],
                    "next_observation": [[2.0, 3.0], [4.0, 5.0], [6.0, 7.0]],
                    "terminated": [False, False, True],
                } | changes
                write(pa.table({key: value for key, value in columns.items() if value is not None}), f"{sys.argv[1]}/{name}")

            """;

    @TempDir
    Path folder;

    @Test
    void keepsEndsLostLivesAndMasks() throws IOException {
        Spaces spaces = new Spaces(new Discrete(9), new Discrete(3), true);
        Path file = record(spaces, recorder -> {
            recorder.started(0, 0);
            recorder.stepped(2, new Step<>(1, 0.5, false, false, true), false);
            recorder.stepped(0, new Step<>(2, 1, true), false);
            recorder.started(1, 2);
            recorder.stepped(2, new Step<>(3, -1, false), true);
        });
        assertThat(fill(file, spaces, Preprocessing.none(spaces.observations())))
                .containsExactly(
                        "[0.0] [2.0] 0.5 [1.0] terminated [1.0, 0.0, 1.0]",
                        "[1.0] [0.0] 1.0 [2.0] terminated [1.0, 1.0, 1.0]",
                        "[2.0] [2.0] -1.0 [3.0] truncated [1.0, 0.0, 1.0]");
    }

    @Test
    void readsBackEveryValueOfSeveralBatches() throws IOException {
        for (Spaces spaces : List.of(
                new Spaces(Bytes.of(300, 400, 3), new Discrete(3), false),
                new Spaces(Box.unbounded(2, 3), Box.unbounded(2), false))) {
            int steps = spaces.observations() instanceof Bytes ? 50 : 40_000;
            Rng random = new Rng(1);
            List<Object> observations = Stream.<Object>generate(
                            () -> spaces.observations().sample(random))
                    .limit(steps + 1)
                    .toList();
            List<Object> actions = Stream.<Object>generate(
                            () -> spaces.actions().sample(random))
                    .limit(steps)
                    .toList();
            Path file = record(spaces, recorder -> {
                recorder.started(0, observations.getFirst());
                for (int i = 0; i < steps; i++) {
                    recorder.stepped(actions.get(i), new Step<>(observations.get(i + 1), i, false), false);
                }
            });
            long rows = read(file, spaces, row -> {
                int i = (int) row.step().reward();
                Object[] read = {row.observation(), row.action(), row.step().observation()};
                assertThat(Arrays.deepEquals(
                                read, new Object[] {observations.get(i), actions.get(i), observations.get(i + 1)}))
                        .isTrue();
            });
            assertThat(rows).isEqualTo(steps);
        }
    }

    @Test
    void passesRowsThroughThePreprocessorsEpisodeByEpisode() throws IOException {
        Spaces spaces = new Spaces(new Discrete(9), new Discrete(3), false);
        Path file = record(spaces, recorder -> {
            recorder.started(0, 1);
            recorder.stepped(0, new Step<>(2, 5, false), false);
            recorder.stepped(0, new Step<>(3, 5, false), false);
            recorder.started(1, 4);
            recorder.stepped(0, new Step<>(1, 5, false), false);
        });
        assertThat(fill(file, spaces, Preprocessing.none(spaces.observations()).then(new RunningTotal())))
                .containsExactly(
                        "[1.0] [0.0] -5.0 [3.0]",
                        "[3.0] [0.0] -5.0 [6.0] truncated",
                        "[4.0] [0.0] -5.0 [5.0] truncated");
    }

    @Test
    void refusesAFileThatIsMissingForeignEmptyOrCut() throws IOException {
        assertRefused(folder.resolve("none"), "no such file");
        assertRefused(Files.writeString(folder.resolve("text"), "observation,action"), "holds no transitions");
        assertRefused(Files.writeString(folder.resolve("parquet"), "PAR1..."), "damaged or cut short");
        assertRefused(record(PAIRS, _ -> {}), "holds no transitions");
        Path whole = record(PAIRS, recorder -> {
            recorder.started(0, new float[2]);
            recorder.stepped(0, new Step<>(new float[2], 0, true), false);
        });
        byte[] bytes = Files.readAllBytes(whole);
        for (int length = 4; length < bytes.length; length += 97) {
            assertRefused(Files.write(folder.resolve("cut"), Arrays.copyOf(bytes, length)), "damaged or cut short");
        }
    }

    @Test
    void anAlteredByteIsReadOrRefusedWithoutClaimingMuchMemory() throws IOException {
        Spaces spaces = new Spaces(Bytes.of(64), new Discrete(3), false);
        byte[] whole = Files.readAllBytes(record(spaces, recorder -> {
            recorder.started(0, new byte[64]);
            recorder.stepped(0, new Step<>(new byte[64], 0, true), false);
        }));
        int refused = 0;
        for (int i = 0; i < whole.length; i += 3) {
            byte[] altered = whole.clone();
            altered[i] ^= 0x7f;
            Path file = Files.write(folder.resolve("altered"), altered);
            try {
                read(file, spaces, _ -> {});
            } catch (InvalidInputException e) {
                assertThat(e).hasMessageContaining(file.toString());
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    @Test
    void pyarrowReadsARecording() throws Exception {
        Path file = record(new Spaces(Bytes.of(1, 2), new Discrete(3), true), recorder -> {
            recorder.started(7, new byte[] {0, -1});
            recorder.stepped(2, new Step<>(new byte[] {3, 4}, 0.1, false), true);
        });
        String script = """
                import sys
                import pyarrow.ipc as ipc

                table = ipc.open_file(sys.argv[1]).read_all()
                table.validate(full=True)
                print(table.to_pylist(), table.schema.field("observation").metadata)
                """;
        assertThat(Python.run(script, file))
                .containsExactly(
                        "[{'episode': 7, 'observation': [0, 255], 'action': 2, 'reward': 0.1, 'terminated': False, 'truncated': True,"
                                + " 'life_lost': False, 'elapsed': 1.0, 'next_observation': [3, 4], 'action_mask': [1, 0, 1], 'next_action_mask': [1, 0, 1]}]"
                                + " {b'shape': b'[1, 2]'}");
    }

    @Test
    void readsWhatPyarrowWritesInAnyOfItsWays() throws Exception {
        Python.run(TABLE + """
                def stream(table, path):
                    with ipc.new_stream(path, table.schema) as writer:
                        writer.write_table(table, max_chunksize=2)

                pairs = [[0, 1], [2, 3], [8, 9]]
                save("lz4")
                save("zstd", lambda table, path: feather.write_feather(table, path, compression="zstd", chunksize=1))
                save("stream", stream)
                save("fixed", observation=pa.array(pairs, pa.list_(pa.uint8(), 2)))
                save("large", observation=pa.array(pairs, pa.large_list(pa.float32())))
                save("half", observation=pa.FixedSizeListArray.from_arrays(np.array(pairs, np.float16).ravel(), 2))
                save("tensor", observation=pa.FixedShapeTensorArray.from_numpy_ndarray(np.array(pairs, np.float32)))
                save("loose", action=[[2.0], [0.0], [1.0]], terminated=[0, 0, 1], truncated=[0.0, 0.0, 0.0])
                save("labelled", note=pa.array(["a", "b", "a"]).dictionary_encode(), action=pa.array([2, 0, 1]).dictionary_encode())
                """, folder);
        for (String name : List.of("lz4", "zstd", "stream", "fixed", "large", "half", "tensor", "loose", "labelled")) {
            assertThat(fill(folder.resolve(name), PAIRS, Preprocessing.none(PAIRS.observations())))
                    .as(name)
                    .containsExactly(
                            "[0.0, 1.0] [2.0] 0.5 [2.0, 3.0]",
                            "[2.0, 3.0] [0.0] 1.0 [4.0, 5.0] truncated",
                            "[8.0, 9.0] [1.0] -1.0 [6.0, 7.0] terminated truncated");
        }
    }

    @Test
    void readsPicturesAsNestedListsOrBinaryButNotTransposed() throws Exception {
        Python.run(TABLE + """
                save("fine", observation=[[[1, 2, 3], [4, 5, 255]]] * 3, next_observation=[bytes([6, 5, 4, 3, 2, 1])] * 3)
                save("turned", observation=[[[1, 2], [3, 4], [5, 6]]] * 3, next_observation=[bytes(6)] * 3)
                """, folder);
        Spaces spaces = new Spaces(Bytes.of(2, 3), new Discrete(3), false);
        Preprocessing none = Preprocessing.none(spaces.observations());
        assertThat(fill(folder.resolve("fine"), spaces, none).getFirst())
                .isEqualTo("[1.0, 2.0, 3.0, 4.0, 5.0, 255.0] [2.0] 0.5 [6.0, 5.0, 4.0, 3.0, 2.0, 1.0] truncated");
        assertThatThrownBy(() -> fill(folder.resolve("turned"), spaces, none))
                .hasMessageContaining("has 3 values where the shape [2, 3] needs 2");
    }

    @Test
    void refusesFlatArraysThatSayTheyAreTransposed() throws Exception {
        Spaces spaces = new Spaces(Bytes.of(2, 3), new Discrete(3), false);
        Preprocessing none = Preprocessing.none(spaces.observations());
        Path recorded = record(new Spaces(Bytes.of(3, 2), new Discrete(3), false), recorder -> {
            recorder.started(0, new byte[6]);
            recorder.stepped(0, new Step<>(new byte[6], 0, true), false);
        });
        assertThatThrownBy(() -> fill(recorded, spaces, none))
                .hasMessageContaining("the shape [3,2] where [2, 3] is needed");
        Python.run(TABLE + """
            def tensors(name, array):
                column = pa.FixedShapeTensorArray.from_numpy_ndarray(array)
                save(name, observation=column, next_observation=column)
            tensors("fine", np.arange(18).reshape(3, 2, 3, 1))
            tensors("turned", np.arange(18).reshape(3, 3, 2))
            tensors("permuted", np.arange(18).reshape(3, 3, 2).transpose(0, 2, 1))
            """, folder);
        assertThat(fill(folder.resolve("fine"), spaces, none).getFirst()).startsWith("[0.0, 1.0, 2.0, 3.0, 4.0, 5.0]");
        assertThatThrownBy(() -> fill(folder.resolve("turned"), spaces, none)).hasMessageContaining("the shape [3,2]");
        assertThatThrownBy(() -> fill(folder.resolve("permuted"), spaces, none)).hasMessageContaining("permuted axes");
    }

    @Test
    void theLargestUnsignedNumbersStayPositive() throws Exception {
        Python.run(TABLE + "save('unsigned', reward=pa.array([2**63] * 3, pa.uint64()))", folder);
        List<Double> rewards = new ArrayList<>();
        read(folder.resolve("unsigned"), PAIRS, row -> rewards.add(row.step().reward()));
        assertThat(rewards).containsOnly(0x1p63);
    }

    @Test
    void namesTheRowAndColumnOfABadValue() throws Exception {
        Python.run(TABLE + """
                save("done", action=None, done=[False] * 3)
                save("ragged", observation=[[0, 1], [2], [3, 4, 5]])
                save("null", reward=[1.0, None, 1.0])
                save("hole", observation=[[0, 1], [2, 3], [4, None]])
                save("nan", reward=[1.0, 1.0, float("nan")])
                save("range", action=[0, 3, 1])
                save("fraction", action=[0.5, 1, 1])
                save("text", action=["left"] * 3)

                """, folder);
        assertRefused(folder.resolve("done"), "has no column action. Its columns are note, observation");
        assertRefused(
                folder.resolve("ragged"),
                "row 1 (counting from 0): the column observation has 1 values where the shape [2] needs 2");
        assertRefused(folder.resolve("null"), "row 1 (counting from 0): the column reward has a missing value");
        assertRefused(folder.resolve("hole"), "row 2 (counting from 0): the column observation has a missing value");
        assertRefused(folder.resolve("nan"), "row 2 (counting from 0): the column reward holds NaN");
        assertRefused(folder.resolve("range"), "the column action holds 3, not a whole number from 0 to 2");
        assertRefused(folder.resolve("fraction"), "holds 0.5, not a whole number");
        assertRefused(
                folder.resolve("text"), "the column action holds 'left', not a number. For actions that are words");
    }

    private static long read(Path file, Spaces spaces, Consumer<Recording.Row> consumer) {
        return new Recording(file, DataSettings.NONE, spaces).read(consumer, () -> false);
    }

    private static void assertRefused(Path file, String cause) {
        assertThatThrownBy(() -> read(file, PAIRS, _ -> {}))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll(file.toString(), cause);
    }

    /** Play in an environment where only even actions are legal, until it terminates. */
    private record Script(Recorder recorder, Spaces spaces, StepBatch batch) {
        void started(int episode, Object observation) {
            batch.setObservation(0, observation);
            mask(false);
            recorder.started(episode, null, batch);
        }

        @SuppressWarnings("unchecked")
        void stepped(Object action, Step<?> step, boolean truncated) {
            ((Space<Object>) spaces.actions()).write(action, batch.actions(), 0);
            batch.set(0, step);
            batch.truncated()[0] = truncated;
            mask(step.terminated());
            recorder.stepped(null, batch);
        }

        private void mask(boolean terminated) {
            if (spaces.masked()) {
                batch.setMask(0, action -> terminated || action % 2 == 0);
            }
        }
    }

    private Path record(Spaces spaces, Consumer<Script> play) throws IOException {
        Path file = Files.createTempFile(folder, "play", ".arrow");
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
                Recorder recorder = new Recorder(spaces, channel)) {
            play.accept(new Script(recorder, spaces, spaces.newSteps(1)));
            recorder.finish();
        }
        return file;
    }

    /** What reaches a memory, a line for each step. */
    private static List<String> fill(Path file, Spaces spaces, Preprocessing preprocessing) {
        Task plain = Task.of(preprocessing.outputSpace(), spaces.actions()).withCopies(2);
        List<String> lines = new ArrayList<>();
        Prefill.fill(
                file, DataSettings.NONE, spaces, preprocessing, spaces.masked() ? plain.withMasks() : plain, batch -> {
                    lines.add(row(batch.observations()) + " " + row(batch.actions()) + " " + batch.rewards()[0] + " "
                            + row(batch.nextObservations())
                            + (batch.terminated()[0] ? " terminated" : "") + (batch.truncated()[0] ? " truncated" : "")
                            + (spaces.masked() ? " " + row(batch.nextMasks()) : ""));
                });
        return lines;
    }

    private static List<Double> row(Tensor batch) {
        return IntStream.range(0, batch.rowSize()).mapToObj(batch::get).toList();
    }

    /** Shows the sum of the episode's observations so far, and negates rewards. */
    private static final class RunningTotal implements Preprocessor<Integer, Integer> {
        @Override
        public Space<Integer> outputSpace() {
            return new Discrete(100);
        }

        @Override
        public double reward(double reward) {
            return -reward;
        }

        @Override
        public Filter<Integer, Integer> newFilter() {
            return new Filter<>() {
                private int total;

                @Override
                public Integer apply(Integer observation) {
                    total += observation;
                    return total;
                }

                @Override
                public void reset() {
                    total = 0;
                }
            };
        }
    }
}
