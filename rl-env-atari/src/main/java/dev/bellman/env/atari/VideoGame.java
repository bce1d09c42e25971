package dev.bellman.env.atari;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Benchmarked;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import java.awt.image.BufferedImage;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * A console's game as an environment: frame skip, pooling, no-op starts, sticky actions, lives and the frame cap. An
 * episode is the whole game, and an observation is its screen in RGB.
 */
final class VideoGame implements Environment<byte[], Integer>, Rendered, Benchmarked {
    private static final int FRAMES_PER_SECOND = 60;

    private final Console console;
    private final AtariSettings settings;
    private final Screen screen;
    private Rng random = new Rng(0);
    private int heldAction;
    private int frames;

    VideoGame(Console console, AtariSettings settings) {
        this.console = console;
        this.settings = settings;
        screen = new Screen(console);
    }

    @Override
    public Bytes observationSpace() {
        return Bytes.of(console.height(), console.width(), 3);
    }

    @Override
    public Discrete actionSpace() {
        return new Discrete(console.actions());
    }

    @Override
    public OptionalInt stepLimit() {
        return OptionalInt.of(Math.ceilDiv(settings.maxEpisodeFrames(), settings.frameSkip()));
    }

    @Override
    public OptionalDouble passMark() {
        return console.passMark();
    }

    @Override
    public Optional<Baseline> baseline() {
        return console.baseline();
    }

    @Override
    public byte[] reset(long seed) {
        random = new Rng(seed);
        heldAction = Console.IDLE;
        console.restart(random.nextLong());
        int noops = settings.maxNoopFrames() == 0 ? 0 : 1 + random.nextInt(settings.maxNoopFrames());
        for (frames = 0; frames < noops && !console.isOver(); frames++) {
            console.act(Console.IDLE);
        }
        if (console.isOver()) {
            // The game ended by itself, so it cannot be started late.
            console.restart(random.nextLong());
            frames = 0;
        }
        screen.capture();
        return screen.latest();
    }

    @Override
    public Step<byte[]> step(Integer action) {
        int lives = console.lives();
        long reward = 0;
        boolean over = false;
        boolean capped = false;
        for (int frame = 0; frame < settings.frameSkip() && !over && !capped; frame++) {
            // ALE has sticky actions too, but from a random stream that a reset does not rewind.
            if (random.nextDouble() >= settings.stickyProbability()) {
                heldAction = action;
            }
            reward += console.act(heldAction);
            screen.capture();
            over = console.isOver();
            capped = ++frames >= settings.maxEpisodeFrames();
        }
        boolean lifeLost = settings.lifeLossTerminal() && console.lives() < lives;
        return new Step<>(
                settings.poolFrames() ? screen.pooled() : screen.latest(),
                (double) reward,
                over,
                capped && !over,
                lifeLost);
    }

    @Override
    public BufferedImage render() {
        return screen.picture();
    }

    @Override
    public int stepsPerSecond() {
        return Math.max(1, FRAMES_PER_SECOND / settings.frameSkip());
    }

    @Override
    public void close() {
        console.close();
    }
}
