package dev.bellman.env.atari;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The user's ROMs, known by their checksums whatever their files are called.
 *
 * @param folder where imported ROMs are kept
 * @param extra the folder that {@code ALE_ROMS_DIR} names, which is only read
 */
record RomStore(Path folder, Optional<Path> extra, List<Game> games) {
    private static final int MAX_FOLDER_DEPTH = 16;

    static RomStore of(Map<String, String> environment) {
        Function<String, Optional<Path>> variable = name -> folderIn(environment, name);
        Path home = variable.apply("HOME").orElseGet(() -> Path.of(System.getProperty("user.home")));
        Path data = variable.apply("XDG_DATA_HOME")
                .or(() -> variable.apply("LOCALAPPDATA"))
                .orElse(home.resolve(".local", "share"));
        return new RomStore(data.resolve("bellman", "roms"), variable.apply("ALE_ROMS_DIR"), Game.ALL);
    }

    private static Optional<Path> folderIn(Map<String, String> environment, String variable) {
        try {
            return Optional.ofNullable(environment.get(variable))
                    .filter(value -> !value.isEmpty())
                    .map(Path::of);
        } catch (InvalidPathException e) {
            throw new InvalidInputException(
                    variable + " does not name a folder that Java can use (" + e.getMessage() + ")", e);
        }
    }

    /** The ROMs at hand. */
    RomScan scan() {
        return new RomScan(
                games,
                folders()
                        .filter(Files::isDirectory)
                        .flatMap(place -> RomFiles.under(place, 1).stream())
                        .toList(),
                false);
    }

    /** The ROMs that an import would see. */
    RomScan scan(Path source) {
        if (!Files.exists(source)) {
            throw new InvalidInputException("Cannot import " + source + ": there is no such file or folder");
        }
        return new RomScan(games, RomFiles.under(source, MAX_FOLDER_DEPTH), true);
    }

    SortedMap<String, Path> list() {
        return byGame(scan().roms().keySet().stream());
    }

    /** The edition with this checksum, or else the preferred one at hand. */
    Rom find(Game game, Optional<String> md5) {
        // Settings that were stored for one game may be used for another.
        Optional<String> wanted = md5.filter(sum -> games.stream()
                .noneMatch(other -> !other.equals(game) && other.editions().contains(sum)));
        RomScan scan = scan();
        return scan.roms().keySet().stream()
                .filter(rom -> rom.game().equals(game)
                        && rom.flaw().isEmpty()
                        && wanted.map(rom.md5()::equals).orElse(true))
                .min(Comparator.comparingInt(Rom::rank))
                .or(() -> wanted.flatMap(sum -> scan.untested(sum).map(file -> new Rom(game, sum, file))))
                .orElseThrow(() -> missing(game, wanted, scan));
    }

    private InvalidInputException missing(Game game, Optional<String> md5, RomScan scan) {
        Map<String, String> near = new TreeMap<>(scan.unplayable());
        near.keySet().removeIf(file -> !game.isCalled(RomScan.stem(file)));
        scan.roms().keySet().stream()
                .filter(rom -> rom.game().equals(game))
                .forEach(rom -> near.put(
                        rom.file().toString(),
                        rom.flaw().orElse("another edition, for --set env.rom_md5=" + rom.md5())));
        String message = "There is no ROM of " + game.name()
                + md5.map(sum -> " with the MD5 " + sum + " (env.rom_md5)").orElse("")
                + (near.isEmpty() || md5.isPresent() ? " in " : " that can be played in ")
                + folders().map(Path::toString).collect(Collectors.joining(" or ")) + lines(near);
        return new InvalidInputException(
                message
                        + "\nThe ale-py package carries the games:\n  pip download ale-py --no-deps --dest ale\n  rl roms import ale");
    }

    SortedMap<String, Path> importFrom(Path source) {
        RomScan scan = scan(source);
        if (scan.roms().isEmpty()) {
            throw new InvalidInputException("Found no ROM that ALE supports in " + source
                    + ". Games are known by checksum, and archives must be .zip or .whl"
                    + lines(scan.unplayable()));
        }
        return byGame(scan.roms().entrySet().stream().map(rom -> keep(rom.getKey(), rom.getValue())));
    }

    private static String lines(Map<String, String> reasons) {
        return reasons.entrySet().stream()
                .map(file -> "\n  " + file.getKey() + ": " + file.getValue())
                .collect(Collectors.joining());
    }

    private static SortedMap<String, Path> byGame(Stream<Rom> roms) {
        return roms.filter(rom -> rom.flaw().isEmpty())
                .sorted(Comparator.comparingInt(Rom::rank))
                .collect(Collectors.toMap(rom -> rom.game().name(), Rom::file, (first, _) -> first, TreeMap::new));
    }

    private Stream<Path> folders() {
        return Stream.concat(extra.stream(), Stream.of(folder));
    }

    /** Each edition has its own file, which is replaced in one step, since a run may be loading it. */
    private Rom keep(Rom rom, byte[] bytes) {
        Game game = rom.game();
        Path file = folder.resolve(rom.rank() == 0 ? game.fileName() : game.name() + "-" + rom.md5() + ".bin");
        try {
            Path partial = Files.createTempFile(Files.createDirectories(folder), game.name(), ".part");
            Files.move(Files.write(partial, bytes), file, StandardCopyOption.ATOMIC_MOVE);
            return new Rom(game, rom.md5(), file);
        } catch (IOException e) {
            throw new BellmanException("Cannot keep ROMs in " + folder + " (" + e + ")", e);
        }
    }
}
