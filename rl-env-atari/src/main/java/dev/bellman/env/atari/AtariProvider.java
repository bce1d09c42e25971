package dev.bellman.env.atari;

import dev.bellman.api.BellmanException;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.env.RomLibrary;
import dev.bellman.api.plugin.Preset;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Supplier;

/** Offers {@code atari}, under a name for each game. */
public final class AtariProvider implements EnvironmentProvider<AtariSettings>, RomLibrary {
    private static final double STICKY = 0.25;

    @Override
    public String id() {
        return "atari";
    }

    @Override
    public String description() {
        return "An Atari 2600 game from pixels, as atari:GAME; needs its ROM";
    }

    @Override
    public Class<AtariSettings> settings() {
        return AtariSettings.class;
    }

    /** A NoFrameskip name leaves the skipping to the standard preprocessing, which is part of this environment. */
    @Override
    public Map<String, Map<String, Object>> aliases() {
        Map<String, Map<String, Object>> aliases = new LinkedHashMap<>();
        for (Game game : Game.ALL) {
            String title = game.title();
            aliases.put("atari:" + game.name(), Map.of("game", game.name()));
            aliases.put(
                    "ALE/" + title + "-v5",
                    Map.of(
                            "game",
                            game.name(),
                            "sticky_probability",
                            STICKY,
                            "max_noop_frames",
                            0,
                            "life_loss_terminal",
                            false));
            aliases.put(title + "NoFrameskip-v4", Map.of("game", game.name(), "sticky_probability", 0));
            aliases.put(title + "NoFrameskip-v0", Map.of("game", game.name(), "sticky_probability", STICKY));
        }
        return aliases;
    }

    @Override
    public List<Preset> presets() {
        return Presets.ATARI;
    }

    @Override
    public Environment<byte[], Integer> create(AtariSettings settings) {
        return new VideoGame(new AleConsole(rom(settings), settings.fullActionSet()), settings);
    }

    @Override
    public AtariSettings resolve(AtariSettings settings) {
        return settings.withRom(rom(settings).md5());
    }

    @Override
    public Map<String, Path> dataFiles(AtariSettings settings) {
        return Map.of("ALE_ROMS_DIR", rom(settings).file());
    }

    @Override
    public SortedMap<String, Path> importRoms(Path source) {
        return store().importFrom(source);
    }

    @Override
    public SortedMap<String, Path> roms() {
        return store().list();
    }

    @Override
    public SortedMap<String, String> unplayable() {
        return store().scan().unplayable();
    }

    @Override
    public SortedMap<String, String> unplayable(Path source) {
        return store().scan(source).unplayable();
    }

    @Override
    public Map<String, String> diagnose() {
        Map<String, String> findings = new LinkedHashMap<>();
        findings.put("Atari emulator", orFailure(() -> {
            AleConsole.loadLibrary();
            return "ALE 0.7.3";
        }));
        findings.put(
                "Atari ROMs",
                orFailure(() -> roms().size() + " of " + Game.ALL.size() + " games; `rl roms import` keeps them in "
                        + store().folder()));
        return findings;
    }

    private static String orFailure(Supplier<String> finding) {
        try {
            return finding.get();
        } catch (BellmanException e) {
            return String.valueOf(e.getMessage());
        }
    }

    private static Rom rom(AtariSettings settings) {
        return store().find(Game.named(settings.game()), settings.romMd5().map(md5 -> md5.toLowerCase(Locale.ROOT)));
    }

    private static RomStore store() {
        return RomStore.of(System.getenv());
    }
}
