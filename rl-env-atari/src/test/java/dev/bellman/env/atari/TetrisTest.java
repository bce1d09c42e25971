package dev.bellman.env.atari;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.space.Discrete;
import dev.bellman.core.preprocess.GreyProvider;
import dev.bellman.core.preprocess.ResizeProvider;
import dev.bellman.core.settings.Settings;
import dev.bellman.testkit.EnvironmentContract;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real emulator, on the one ROM that is free to pass on. */
class TetrisTest extends EnvironmentContract {
    @BeforeAll
    static void saysIfItIsSkipped() {
        // Maven's console shows that tests were skipped, but not why.
        if (System.getenv("ALE_ROMS_DIR") == null) {
            System.err.println("Skipping the ALE tests: set ALE_ROMS_DIR to a folder with the Tetris ROM to run them.");
        }
    }

    @BeforeEach
    void needsTheRom() {
        assumeTrue(System.getenv("ALE_ROMS_DIR") != null, "ALE_ROMS_DIR does not name a folder with the Tetris ROM");
    }

    private static Environment<byte[], Integer> tetris(String settings) {
        return new AtariProvider().create(Settings.of(AtariSettings.class, "{game: Tetris, " + settings + "}"));
    }

    private static byte[] fixture(String name) throws IOException {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(Path.of("src/test/resources", name)))) {
            return in.readAllBytes();
        }
    }

    private static long checksum(byte[] image) {
        CRC32 crc = new CRC32();
        crc.update(image);
        return crc.getValue();
    }

    private static List<Long> play(Environment<byte[], Integer> game, long seed, int steps) {
        List<Long> screens = new ArrayList<>(List.of(checksum(game.reset(seed))));
        Rng actions = new Rng(0);
        for (boolean ended = false; !ended && screens.size() <= steps; ) {
            Step<byte[]> step = game.step(game.actionSpace().sample(actions));
            screens.add(checksum(step.observation()));
            ended = step.ended();
        }
        return screens;
    }

    @Override
    protected Environment<?, ?> create() {
        return tetris("sticky_probability: 0.25");
    }

    @Test
    void framesRewardsAndEndingsAreThoseOfAlePy() throws IOException {
        List<String> lines = new String(fixture("tetris-frames.txt.gz"), StandardCharsets.UTF_8)
                .lines()
                .toList();
        assertThat(lines)
                .hasSize(20_000)
                .anyMatch(line -> line.matches(". 1 .*"))
                .anyMatch(line -> line.matches(". . 1 .*"));
        try (var game = tetris("frame_skip: 1, pool_frames: false, max_noop_frames: 0")) {
            game.reset(0);
            for (String line : lines) {
                int action = line.charAt(0) - '0';
                Step<byte[]> step = game.step(action);
                assertThat(action + " " + (int) step.reward() + (step.terminated() ? " 1 " : " 0 ")
                                + checksum(step.observation()))
                        .isEqualTo(line);
                if (step.ended()) {
                    game.reset(0);
                }
            }
        }
    }

    @Test
    void preprocessedFramesAreWithinOneGreyLevelOfGymnasiums() throws IOException {
        ByteBuffer recorded = ByteBuffer.wrap(fixture("tetris-preprocessed.bin.gz"));
        assertThat(recorded.remaining()).isEqualTo(5000 * (3 + 84 * 84));
        byte[] expected = new byte[84 * 84];
        try (var game = tetris("max_noop_frames: 0")) {
            var grey = new GreyProvider().create(new NoSettings(), game.observationSpace());
            var toGrey = grey.newFilter();
            var resize = new ResizeProvider()
                    .create(new ResizeProvider.Options(84, 84), grey.outputSpace())
                    .newFilter();
            game.reset(0);
            while (recorded.hasRemaining()) {
                Step<byte[]> step = game.step((int) recorded.get());
                assertThat(step.reward()).isEqualTo(recorded.get());
                assertThat(step.terminated()).isEqualTo(recorded.get() == 1);
                byte[] image = resize.apply(toGrey.apply(step.observation()));
                int furthest = 0;
                for (int i = 0; i < expected.length; i++) {
                    expected[i] += recorded.get();
                    furthest = Math.max(furthest, Math.abs((expected[i] & 0xff) - (image[i] & 0xff)));
                }
                if (step.ended()) {
                    // Here Gymnasium shows stale frames of the step before; Bellman keeps the true last observation.
                    game.reset(0);
                } else {
                    assertThat(furthest).isLessThanOrEqualTo(1);
                }
            }
        }
    }

    @Test
    void aStickyGameOwesNothingToTheEmulatorsEarlierOnes() {
        try (var fresh = tetris("sticky_probability: 0.25");
                var used = tetris("sticky_probability: 0.25")) {
            List<Long> other = play(used, 1, 10_000);
            play(used, 2, 37);
            List<Long> first = play(fresh, 3, 300);
            assertThat(play(used, 3, 300)).isEqualTo(first).isNotEqualTo(other.subList(0, first.size()));
        }
    }

    @Test
    void offersTheMinimalOrTheFullSetOfActions() {
        try (var minimal = tetris("");
                var full = tetris("full_action_set: true")) {
            assertThat(List.of(minimal.actionSpace(), full.actionSpace()))
                    .containsExactly(new Discrete(5), new Discrete(18));
        }
    }

    private static Environment<byte[], Integer> tetrisIn(Path file) {
        return new VideoGame(
                new AleConsole(new Rom(Game.named("tetris"), "", file), false),
                Settings.of(AtariSettings.class, "game: tetris"));
    }

    @Test
    void anotherEditionPlaysEvenUnderAnotherGamesName(@TempDir Path folder) throws IOException {
        byte[] edition = Files.readAllBytes(new AtariProvider().roms().get("tetris"));
        // The low byte of the interrupt vector, which the console never reads.
        edition[edition.length - 2]++;
        try (var original = tetris("");
                var other = tetrisIn(Files.write(folder.resolve("Breakout.bin"), edition))) {
            assertThat(play(other, 1, 200)).isEqualTo(play(original, 1, 200));
        }
    }

    @Test
    void theStoredSettingsNameTheEdition() {
        assertThat(new AtariProvider()
                        .resolve(Settings.of(AtariSettings.class, "game: tetris"))
                        .romMd5())
                .hasValue("b0e1ee07fbc73493eac5651a52f90f00");
    }

    @Test
    void aVanishedRomNeverReachesTheEmulator(@TempDir Path folder) {
        for (String name : List.of("tetris.bin", "gone.bin")) {
            assertThatThrownBy(() -> tetrisIn(folder.resolve(name))).isInstanceOf(InvalidInputException.class);
        }
    }
}
