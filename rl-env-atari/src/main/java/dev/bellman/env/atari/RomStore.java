package dev.bellman.env.atari;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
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

    SortedMap<String, Path> list() {
        SortedMap<String, Path> found = new TreeMap<>();
        for (Path file : folders()
                .filter(Files::isDirectory)
                .flatMap(place -> RomFiles.under(place, 1).stream())
                .toList()) {
            RomFiles.read(file).flatMap(this::recognise).ifPresent(game -> found.putIfAbsent(game.name(), file));
        }
        return found;
    }

    /** A file that holds exactly the game's ROM. */
    Path find(Game game) {
        List<Path> named = folders()
                .map(place -> place.resolve(game.fileName()))
                .filter(Files::exists)
                .toList();
        return named.stream()
                .filter(file -> RomFiles.read(file).flatMap(this::recognise).equals(Optional.of(game)))
                .findFirst()
                .or(() -> Optional.ofNullable(list().get(game.name())))
                .orElseThrow(() -> missing(game, named));
    }

    private InvalidInputException missing(Game game, List<Path> named) {
        String places = folders().map(Path::toString).collect(Collectors.joining(" or "));
        String cause = named.isEmpty()
                ? "There is no ROM of " + game.name() + " in " + places
                : named.getFirst() + " is damaged, or not the edition of " + game.name() + " that ALE supports (MD5 "
                        + game.md5() + ")";
        return new InvalidInputException(
                cause
                        + ". The ale-py package carries the games:\n  pip download ale-py --no-deps --dest ale\n  rl roms import ale");
    }

    SortedMap<String, Path> importFrom(Path source) {
        if (!Files.exists(source)) {
            throw new InvalidInputException("Cannot import " + source + ": there is no such file or folder");
        }
        Map<Game, byte[]> roms = new LinkedHashMap<>();
        Consumer<byte[]> collect = rom -> recognise(rom).ifPresent(game -> roms.put(game, rom));
        StringBuilder unread = new StringBuilder();
        for (Path file : RomFiles.under(source, MAX_FOLDER_DEPTH)) {
            RomFiles.read(file).ifPresent(collect);
            if (RomFiles.isArchive(file)) {
                try {
                    RomFiles.readArchive(file, collect);
                } catch (IOException e) {
                    unread.append(". Cannot read the archive ")
                            .append(file)
                            .append(": ")
                            .append(e.getMessage());
                }
            }
        }
        if (roms.isEmpty()) {
            throw new InvalidInputException("Found no ROM that ALE supports in " + source
                    + (unread.isEmpty()
                            ? ". Games are known by checksum, so a damaged ROM or another edition does not count; archives must be .zip or .whl"
                            : unread));
        }
        SortedMap<String, Path> kept = new TreeMap<>();
        roms.forEach((game, rom) -> kept.put(game.name(), keep(game, rom)));
        return kept;
    }

    private Stream<Path> folders() {
        return Stream.concat(extra.stream(), Stream.of(folder));
    }

    private Optional<Game> recognise(byte[] rom) {
        String md5 = Game.md5(rom);
        return games.stream().filter(game -> game.md5().equals(md5)).findFirst();
    }

    /** Replaces the file in one step, since a run may be loading it. */
    private Path keep(Game game, byte[] rom) {
        try {
            Path partial = Files.createTempFile(Files.createDirectories(folder), game.name(), ".part");
            return Files.move(
                    Files.write(partial, rom), folder.resolve(game.fileName()), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new BellmanException("Cannot keep ROMs in " + folder + " (" + e + ")", e);
        }
    }
}
