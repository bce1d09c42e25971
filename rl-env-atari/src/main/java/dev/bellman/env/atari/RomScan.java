package dev.bellman.env.atari;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** What some files hold: their contents by checksum, and for each ROM that cannot be played, the reason. */
final class RomScan {
    /** The emulator takes any other size for 4 kB, and reads past a shorter file's end. */
    private static final Set<Integer> CARTRIDGE_BYTES = Set.of(2048, 4096, 8192, 12_288, 16_384, 32_768);

    private final List<Game> games;
    private final Map<Rom, byte[]> roms = new LinkedHashMap<>();
    private final Map<String, Path> untested = new LinkedHashMap<>();
    private final NavigableMap<String, String> unplayable = new TreeMap<>();

    RomScan(List<Game> games, List<Path> files, boolean opensArchives) {
        this.games = games;
        for (Path file : files) {
            if (!RomFiles.isArchive(file)) {
                RomFiles.read(file, bytes -> add(file, file.toString(), bytes), unplayable::put);
            } else if (opensArchives) {
                RomFiles.readArchive(file, (name, bytes) -> add(file, name, bytes), unplayable::put);
            } else {
                unplayable.put(file.toString(), "an archive, which `rl roms import` unpacks");
            }
        }
    }

    /** The known editions, in the order of their files, with their bytes. */
    Map<Rom, byte[]> roms() {
        return roms;
    }

    /** A file of a cartridge's size that is no known edition. */
    Optional<Path> untested(String md5) {
        return Optional.ofNullable(untested.get(md5));
    }

    /** The reasons, by file. */
    SortedMap<String, String> unplayable() {
        return unplayable;
    }

    /** A file's name without its folders and extension. */
    static String stem(String file) {
        return file.replaceFirst("(?s).*[/\\\\]", "").replaceFirst("\\.[^.]*$", "");
    }

    private void add(Path file, String name, byte[] bytes) {
        String md5 = Game.md5(bytes);
        for (Game game : games) {
            if (game.editions().contains(md5)) {
                Rom rom = new Rom(game, md5, file);
                roms.put(rom, bytes);
                rom.flaw().ifPresent(flaw -> unplayable.put(name, flaw));
                return;
            }
        }
        boolean cartridge = CARTRIDGE_BYTES.contains(bytes.length);
        if (cartridge) {
            untested.putIfAbsent(md5, file);
        }
        if (RomFiles.isNamedLikeRom(name)) {
            String stem = stem(name);
            unplayable.put(
                    name,
                    games.stream()
                            .filter(game -> game.isCalled(stem))
                            .findFirst()
                            .map(game -> cartridge
                                    ? "damaged, or an edition of " + game.name()
                                            + " that is not tested: ALE may misread it or hang. To play"
                                            + " it anyway, name its folder in ALE_ROMS_DIR and --set env.rom_md5=" + md5
                                    : "damaged: no cartridge of " + game.name() + " has " + bytes.length + " bytes")
                            .orElse("no known edition of a game that ALE supports (MD5 " + md5 + ")"));
        }
    }
}
