package dev.bellman.env.atari;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.InvalidInputException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RomStoreTest {
    private static final byte[] ROM = {1, 2, 3};
    private static final Game GAME = new Game("demo", "5289df737df57326fcdd22597afb1fac", Optional.empty());

    @TempDir
    Path home;

    @TempDir
    Path downloads;

    private RomStore store(Optional<Path> extra) {
        return new RomStore(home.resolve("roms"), extra, List.of(GAME));
    }

    private Path archive(String name) throws IOException {
        try (ZipOutputStream zip =
                new ZipOutputStream(Files.newOutputStream(downloads.resolve(name)), StandardCharsets.ISO_8859_1)) {
            zip.putNextEntry(new ZipEntry("manual.pdf"));
            zip.write(new byte[1 << 20]);
            zip.putNextEntry(new ZipEntry("../Démo (1983).A26"));
            zip.write(ROM);
        }
        return downloads.resolve(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "folder", "zip", "wheel in a folder"})
    void importsByChecksumWhateverTheName(String kind) throws IOException {
        Path source =
                switch (kind) {
                    case "file" -> Files.write(downloads.resolve("pong.bin"), ROM);
                    case "folder" ->
                        Files.write(
                                        Files.createDirectory(downloads.resolve("a"))
                                                .resolve("x"),
                                        ROM)
                                .getParent()
                                .getParent();
                    case "zip" -> archive("ROMS.ZIP");
                    default -> archive("ale_py.whl").getParent();
                };
        RomStore store = store(Optional.empty());
        assertThat(store.importFrom(source))
                .isEqualTo(Map.of("demo", home.resolve("roms/demo.bin")))
                .isEqualTo(store.list());
        assertThat(store.find(GAME)).hasBinaryContent(ROM);
    }

    @Test
    void theExtraFolderIsSearchedByChecksumToo() throws IOException {
        Files.write(downloads.resolve("demo.bin"), new byte[] {9});
        Path rom = Files.write(downloads.resolve("other name"), ROM);
        assertThat(store(Optional.of(downloads)).find(GAME)).isEqualTo(rom);
    }

    @Test
    void aMissingRomGetsTheCommandsThatFixIt() {
        assertThatThrownBy(() -> store(Optional.empty()).find(GAME))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("no ROM of demo", "pip download ale-py", "rl roms import");
    }

    @Test
    void aDamagedRomIsNamedAndAnImportMendsIt() throws IOException {
        RomStore store = store(Optional.empty());
        Path kept = Files.write(Files.createDirectory(store.folder()).resolve("demo.bin"), new byte[] {1, 2});
        assertThatThrownBy(() -> store.find(GAME)).hasMessageStartingWith(kept + " is damaged");
        store.importFrom(archive("roms.zip"));
        assertThat(store.find(GAME)).hasBinaryContent(ROM);
    }

    @Test
    void aSourceWithoutRomsIsRefusedWithTheCause() throws IOException {
        RomStore store = store(Optional.empty());
        assertThatThrownBy(() -> store.importFrom(downloads.resolve("none"))).hasMessageContaining("no such file");
        assertThatThrownBy(() -> store.importFrom(downloads)).hasMessageContaining("known by checksum");
        Files.writeString(downloads.resolve("cut.zip"), "PK");
        assertThatThrownBy(() -> store.importFrom(downloads)).hasMessageContaining("Cannot read the archive");
    }

    @Test
    void foldersFollowTheEnvironmentVariables() {
        assertThatThrownBy(() -> RomStore.of(Map.of("ALE_ROMS_DIR", "a\0b")))
                .hasMessageStartingWith("ALE_ROMS_DIR does not name a folder");
        assertThat(RomStore.of(Map.of("HOME", "/h", "ALE_ROMS_DIR", "")))
                .returns(Path.of("/h/.local/share/bellman/roms"), RomStore::folder)
                .returns(Optional.empty(), RomStore::extra);
        assertThat(RomStore.of(Map.of("XDG_DATA_HOME", "/d", "ALE_ROMS_DIR", "/r")))
                .returns(Path.of("/d/bellman/roms"), RomStore::folder)
                .returns(Optional.of(Path.of("/r")), RomStore::extra);
    }
}
