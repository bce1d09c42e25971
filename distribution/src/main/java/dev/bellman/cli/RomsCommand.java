package dev.bellman.cli;

import dev.bellman.api.BellmanException;
import dev.bellman.api.env.RomLibrary;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "roms",
        description = "Import or list the ROMs of Atari games.",
        subcommands = {RomsCommand.Import.class, RomsCommand.Listing.class})
final class RomsCommand {
    private RomsCommand() {}

    private static RomLibrary library() {
        return Catalog.builtIn().all(Kind.ENVIRONMENT).stream()
                .flatMap(
                        plugin -> plugin.provider() instanceof RomLibrary library ? Stream.of(library) : Stream.empty())
                .findFirst()
                .orElseThrow(() -> new BellmanException("No installed environment uses ROMs"));
    }

    private static void show(Output output, Map<String, Path> roms, Map<String, String> unplayable, String closing) {
        Map<String, String> files = new TreeMap<>();
        roms.forEach((game, file) -> files.put(game, file.toString()));
        List<List<String>> rows = files.entrySet().stream()
                .map(rom -> List.of(rom.getKey(), rom.getValue()))
                .toList();
        String refused = unplayable.entrySet().stream()
                .map(file -> "Cannot play " + file.getKey() + ": " + file.getValue() + System.lineSeparator())
                .collect(Collectors.joining());
        output.result(
                new TreeMap<>(Map.of("roms", files, "unplayable", unplayable)),
                () -> Output.table("", rows) + refused + closing);
    }

    @Command(name = "import", description = "Keep the ROMs in a file, a folder, a zip or ale-py's wheel.")
    @SuppressWarnings("NullAway.Init") // picocli fills the fields.
    static final class Import implements Runnable {
        @Parameters(paramLabel = "PATH", description = "Games are recognised by checksum, whatever their file names.")
        private Path source;

        @Mixin
        private Output output = new Output();

        @Override
        public void run() {
            Map<String, Path> roms = library().importRoms(source);
            show(
                    output,
                    roms,
                    library().unplayable(source),
                    "Imported " + roms.size() + (roms.size() == 1 ? " game." : " games."));
        }
    }

    @Command(name = "list", description = "List the games whose ROMs are at hand, and the ROMs that cannot be played.")
    static final class Listing implements Runnable {
        @Mixin
        private Output output = new Output();

        @Override
        public void run() {
            Map<String, Path> roms = library().roms();
            show(
                    output,
                    roms,
                    library().unplayable(),
                    roms.isEmpty() ? "No ROMs yet. 'rl roms import PATH' adds them." : "");
        }
    }
}
