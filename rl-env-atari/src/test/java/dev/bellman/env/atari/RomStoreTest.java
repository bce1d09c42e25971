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
    private static final byte[] OTHER_EDITION = {4, 5, 6};
    private static final Game GAME =
            new Game("demo", List.of("5289df737df57326fcdd22597afb1fac", Game.md5(OTHER_EDITION)), Optional.empty());

    @TempDir
    Path home;

    @TempDir
    Path downloads;

    private RomStore store(Optional<Path> extra) {
        return new RomStore(home.resolve("roms"), extra, List.of(GAME));
    }

    private static Path find(RomStore store) {
        return store.find(GAME, Optional.empty()).file();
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
        assertThat(find(store)).hasBinaryContent(ROM);
    }

    @Test
    void theExtraFolderIsSearchedByChecksumToo() throws IOException {
        Files.write(downloads.resolve("demo.bin"), new byte[] {9});
        Path rom = Files.write(downloads.resolve("other name"), ROM);
        assertThat(find(store(Optional.of(downloads)))).isEqualTo(rom);
    }

    @Test
    void aMissingRomGetsTheCommandsThatFixIt() {
        assertThatThrownBy(() -> find(store(Optional.empty())))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("no ROM of demo", "pip download ale-py", "rl roms import");
    }

    @Test
    void aDamagedRomIsNamedAndAnImportMendsIt() throws IOException {
        RomStore store = store(Optional.empty());
        Path kept = Files.write(Files.createDirectory(store.folder()).resolve("demo.bin"), new byte[] {1, 2});
        assertThatThrownBy(() -> find(store)).hasMessageContaining(kept + ": damaged");
        store.importFrom(archive("roms.zip"));
        assertThat(find(store)).hasBinaryContent(ROM);
    }

    @Test
    void aSourceWithoutRomsIsRefusedWithTheCause() throws IOException {
        RomStore store = store(Optional.empty());
        assertThatThrownBy(() -> store.importFrom(downloads.resolve("none"))).hasMessageContaining("no such file");
        assertThatThrownBy(() -> store.importFrom(downloads)).hasMessageContaining("known by checksum");
        Files.writeString(downloads.resolve("cut.zip"), "PK");
        assertThatThrownBy(() -> store.importFrom(downloads)).hasMessageContaining("cut.zip: cannot read the archive");
    }

    @Test
    void editionsAreKeptSideBySideAndAStoredChecksumChooses() throws IOException {
        RomStore store = store(Optional.empty());
        store.importFrom(Files.write(downloads.resolve("demo.bin"), OTHER_EDITION));
        assertThat(store.list().get("demo")).hasBinaryContent(OTHER_EDITION).isEqualTo(find(store));
        assertThatThrownBy(() -> store.find(GAME, Optional.of(Game.md5(ROM))))
                .hasMessageContainingAll("with the MD5 " + Game.md5(ROM), "env.rom_md5=" + Game.md5(OTHER_EDITION));

        store.importFrom(archive("roms.zip"));
        assertThat(store.list().get("demo")).hasBinaryContent(ROM).isEqualTo(find(store));
        assertThat(store.find(GAME, Optional.of(Game.md5(OTHER_EDITION))).file())
                .hasBinaryContent(OTHER_EDITION);
    }

    @Test
    void theChecksumStoredForOneGameDoesNotBindAnother() throws IOException {
        Game pong = Game.named("pong");
        RomStore store = new RomStore(downloads, Optional.empty(), List.of(GAME, pong));
        Path rom = Files.write(downloads.resolve("demo.bin"), ROM);
        assertThat(store.find(GAME, Optional.of(pong.editions().getFirst())).file())
                .isEqualTo(rom);
    }

    @Test
    void eachRomThatCannotBePlayedIsNamedWithTheReason() throws IOException {
        byte[] untested = new byte[4096];
        Path edition = Files.write(downloads.resolve("Demo.a26"), untested);
        Path cut = Files.write(downloads.resolve("demo.bin"), new byte[100]);
        Path unknown = Files.write(downloads.resolve("doom.bin"), new byte[2048]);
        Path large = Files.write(downloads.resolve("disk.rom"), new byte[1 << 20]);
        Files.writeString(downloads.resolve("notes.txt"), "no ROM");
        RomStore store = store(Optional.of(downloads));

        assertThat(store.list()).isEmpty();
        assertThat(store.scan().unplayable())
                .isEqualTo(store.scan(downloads).unplayable())
                .hasSize(4)
                .hasEntrySatisfying(
                        edition.toString(),
                        reason -> assertThat(reason).contains("not tested", "env.rom_md5=" + Game.md5(untested)))
                .containsEntry(cut.toString(), "damaged: no cartridge of demo has 100 bytes")
                .hasEntrySatisfying(
                        unknown.toString(), reason -> assertThat(reason).startsWith("no known edition"))
                .containsEntry(large.toString(), "too large for a cartridge");
        assertThat(store.find(GAME, Optional.of(Game.md5(untested))).file()).isEqualTo(edition);
        assertThatThrownBy(() -> store.find(GAME, Optional.of(Game.md5(new byte[100]))))
                .hasMessageContaining("100 bytes");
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
