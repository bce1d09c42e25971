package dev.bellman.env.atari;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.Benchmarked;
import java.io.IOException;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.bytedeco.ale.ALEInterface;
import org.bytedeco.ale.ALEScreen;
import org.bytedeco.ale.ALEState;
import org.bytedeco.ale.global.ale;
import org.bytedeco.javacpp.IntPointer;
import org.bytedeco.javacpp.Loader;

/** An Atari 2600, emulated by the Arcade Learning Environment. */
final class AleConsole implements Console {
    private static final String LOG_LEVEL_SYMBOL = "_ZN3ale6Logger12current_modeE";
    private static final int LOG_ERRORS_ONLY = 2;

    private final Game game;
    private final ALEInterface emulator;
    private final ALEState poweredOn;
    private final int[] actions;
    private final ALEScreen screen;
    private final ByteBuffer pixels;
    private final boolean endsWithLastLife;

    AleConsole(Rom rom, boolean fullActionSet) {
        loadLibrary();
        game = rom.game();
        emulator = new ALEInterface();
        emulator.setFloat("repeat_action_probability", 0);
        emulator.setInt("random_seed", 0);
        load(rom);
        poweredOn = emulator.cloneState(true);
        try (IntPointer set = fullActionSet ? emulator.getLegalActionSet() : emulator.getMinimalActionSet()) {
            actions = IntStream.range(0, (int) set.limit()).map(set::get).toArray();
        }
        screen = emulator.getScreen();
        pixels = screen.getArray().capacity(screen.arraySize()).asByteBuffer();
        // This version of ALE misses the end of that game while the helicopter faces left.
        endsWithLastLife = game.name().equals("chopper_command");
    }

    /** Throws {@link BellmanException} on a platform for which there is no native library. */
    @SuppressWarnings("restricted") // The Java binding has no way to turn the banner off.
    static void loadLibrary() {
        // JavaCPP otherwise fails once the whole process takes four times the Java heap. It reads this when it first
        // loads.
        System.getProperties().putIfAbsent("org.bytedeco.javacpp.maxphysicalbytes", "0");
        try {
            Loader.load(ale.class);
        } catch (LinkageError e) {
            throw new BellmanException(
                    "Cannot load the Arcade Learning Environment on " + Loader.Detector.getPlatform() + " ("
                            + e.getMessage()
                            + "). It needs Linux, macOS or Windows on x86-64, and its native jar on the class path. The environment paddle runs anywhere",
                    e);
        }
        SymbolLookup.loaderLookup()
                .find(LOG_LEVEL_SYMBOL)
                .ifPresent(level -> level.reinterpret(Integer.BYTES).set(ValueLayout.JAVA_INT, 0, LOG_ERRORS_ONLY));
    }

    /** ALE takes the first of its games with the file's checksum or name, and ends the process if there is none. */
    private void load(Rom rom) {
        try {
            if (rom.file().endsWith(game.fileName())) {
                load(rom.file());
                return;
            }
            Path folder = Files.createTempDirectory("bellman-rom");
            Path copy = folder.resolve(game.fileName());
            try {
                load(Files.copy(rom.file(), copy));
            } finally {
                Files.deleteIfExists(copy);
                Files.delete(folder);
            }
        } catch (IOException | RuntimeException e) {
            emulator.close();
            throw new InvalidInputException("ALE cannot load " + rom.file() + " (" + e + ")", e);
        }
    }

    private void load(Path file) {
        // Native code may decode a path differently. Unlike loading, this call throws when it cannot see the file.
        ALEInterface.isSupportedROM(file.toString()).close();
        emulator.loadROM(file.toString());
    }

    @Override
    public int height() {
        return (int) screen.height();
    }

    @Override
    public int width() {
        return (int) screen.width();
    }

    @Override
    public int actions() {
        return actions.length;
    }

    @Override
    public int[] palette() {
        return IntStream.range(0, 256)
                .map(emulator.theOSystem().colourPalette()::getRGB)
                .toArray();
    }

    /** A reset alone keeps the console's memory, in which some games carry their random numbers over. */
    @Override
    public void restart(long seed) {
        emulator.restoreState(poweredOn);
        emulator.reset_game();
    }

    @Override
    public int act(int action) {
        return emulator.act(action == IDLE ? ale.PLAYER_A_NOOP : actions[action]);
    }

    @Override
    public void readScreen(byte[] frame) {
        pixels.get(0, frame);
    }

    @Override
    public int lives() {
        return emulator.lives();
    }

    @Override
    public boolean isOver() {
        return emulator.game_over() || (endsWithLastLife && lives() == 0);
    }

    @Override
    public OptionalDouble passMark() {
        return game.passMark();
    }

    @Override
    public Optional<Benchmarked.Baseline> baseline() {
        return game.baseline();
    }

    @Override
    public void close() {
        poweredOn.close();
        emulator.close();
    }
}
