package dev.bellman.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreTest {
    private static final class Thing implements Stateful {
        final byte[] block;
        long number;

        Thing(int bytes, long seed) {
            block = new byte[bytes];
            new Rng(seed).nextBytes(block);
            number = seed;
        }

        @Override
        public void sync(State state) {
            number = state.sync("number", number);
            state.child("part").sync("block", block);
            state.sync("empty", new int[0]);
            state.sync("tail", new byte[] {1, 2, 3});
        }
    }

    @TempDir
    Path folder;

    private final List<String> notices = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 1 << 20, (2 << 20) + 5})
    void stateComesBackWhole(int bytes) {
        Thing saved = new Thing(bytes, Long.MIN_VALUE + 1);
        Thing restored = new Thing(bytes, 2);
        try (StateFile file = StateFile.open(write(saved))) {
            file.restore(restored);
        }
        assertThat(restored.number).isEqualTo(saved.number);
        assertThat(restored.block).isEqualTo(saved.block);
    }

    @Test
    void blocksMayBeReadInAnyOrder() {
        Thing saved = new Thing((1 << 20) + 1, 1);
        Thing restored = new Thing(saved.block.length, 2);
        byte[] tail = new byte[3];
        try (StateFile file = StateFile.open(write(saved))) {
            file.restore(state -> state.sync("tail", tail));
            file.restore(restored);
        }
        assertThat(tail).containsExactly(1, 2, 3);
        assertThat(restored.block).isEqualTo(saved.block);
    }

    @Test
    void anyChangedByteAndAnyCutIsDetected() throws IOException {
        Path file = write(new Thing(20, 1));
        byte[] whole = Files.readAllBytes(file);
        for (int i = 0; i < whole.length; i++) {
            byte[] changed = whole.clone();
            changed[i] ^= 1;
            for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, i))) {
                Files.write(file, damaged);
                assertThatThrownBy(() -> StateFile.open(file))
                        .as("byte %d", i)
                        .isInstanceOf(DamagedFileException.class);
            }
        }
    }

    @Test
    void aNewerFormatIsRefusedByName() {
        Path file = folder.resolve("future.arrow");
        StateFile.write(file, Json.object(), new Thing(1, 1), StateFile.FORMAT + 1);
        assertThatThrownBy(() -> StateFile.open(file))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("has format " + (StateFile.FORMAT + 1), "newer Bellman");
    }

    @Test
    void stateOfAnotherSizeIsRefused() {
        try (StateFile file = StateFile.open(write(new Thing(4, 1)))) {
            assertThatThrownBy(() -> file.restore(new Thing(5, 1)))
                    .hasMessageEndingWith("part/block has 4 bytes, not 5");
        }
    }

    @Test
    void pyarrowReadsAStateFile() throws Exception {
        String script =
                "import sys, pyarrow as pa; print(*[len(b) for b in pa.ipc.open_file(sys.argv[1]).read_all()['bytes'].to_pylist()])";
        assertThat(Python.run(script, write(new Thing((1 << 20) + 9, 1)))).containsExactly("1048576 9 3");
    }

    @Test
    void oldCheckpointsArePruned() {
        for (int step = 1; step <= 4; step++) {
            checkpoints().save(step * 10, new Thing(8, step), 2);
        }
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("000003-step-30.arrow", "000004-step-40.arrow");
    }

    @Test
    void aDamagedCheckpointGivesWayToTheOneBefore() throws IOException {
        checkpoints().save(10, new Thing(8, 1), 2);
        checkpoints().save(20, new Thing(8, 2), 2);
        Files.writeString(folder.resolve("000002-step-20.arrow"), "ARROW1");
        assertThat(restore().number).isEqualTo(1);
        assertThat(notices)
                .singleElement()
                .asString()
                .contains("000002-step-20.arrow is damaged", "Falling back to 000001-step-10.arrow");
        Files.writeString(folder.resolve("000001-step-10.arrow"), "");
        assertThatThrownBy(this::restore).hasMessageContaining("No whole checkpoint is left");
    }

    @Test
    void aWriteThatFailsHalfWayLeavesTheLastCheckpointWhole() {
        checkpoints().save(10, new Thing(8, 1), 1);
        Stateful fillsTheDisk = state -> {
            state.sync("first", new byte[100]);
            throw new UncheckedIOException(new IOException("No space left on device"));
        };
        assertThatThrownBy(() -> checkpoints().save(20, fillsTheDisk, 1))
                .isInstanceOf(BellmanException.class)
                .hasMessageEndingWith("step-20.arrow: No space left on device");
        assertThat(folder.toFile().list()).containsExactly("000001-step-10.arrow");
        assertThat(restore().number).isEqualTo(1);
    }

    @Test
    void aRunHasOneWriter() {
        try (RunLock lock = RunLock.create(folder)) {
            assertThatThrownBy(() -> RunLock.open(lock.folder())).hasMessageStartingWith("Another process is writing");
        }
        RunLock.open(new RunFolder(folder)).close();
    }

    @Test
    void aFolderWithAnythingInItIsNotTaken() throws IOException {
        Files.writeString(folder.resolve("thesis.tex"), "");
        assertThatThrownBy(() -> RunLock.create(folder)).hasMessageContaining("is not empty");
        assertThat(folder.toFile().list()).containsExactly("thesis.tex");
    }

    private Checkpoints checkpoints() {
        return new Checkpoints(folder);
    }

    private Thing restore() {
        Thing thing = new Thing(8, 0);
        checkpoints().restore(thing, _ -> {}, notices::add);
        return thing;
    }

    private Path write(Thing thing) {
        Path file = folder.resolve("state.arrow");
        StateFile.write(file, Json.object(), thing);
        return file;
    }
}
