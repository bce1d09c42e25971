package dev.bellman.env.atari;

import dev.bellman.api.env.Benchmarked;
import java.util.Optional;
import java.util.OptionalDouble;

/** A machine that runs one game, frame by frame. */
interface Console extends AutoCloseable {
    /** No input, which {@link #act} takes beside the game's actions: not every game has it among them. */
    int IDLE = -1;

    int height();

    int width();

    int actions();

    /** The colour, as {@code 0xRRGGBB}, of each value that the screen can hold. */
    int[] palette();

    /** Starts a game that owes nothing to earlier ones. */
    void restart(long seed);

    /** Runs one frame, and returns the points that it scored. */
    int act(int action);

    /** Writes the present frame, row by row, as indexes into the palette. */
    void readScreen(byte[] screen);

    int lives();

    boolean isOver();

    default OptionalDouble passMark() {
        return OptionalDouble.empty();
    }

    default Optional<Benchmarked.Baseline> baseline() {
        return Optional.empty();
    }

    @Override
    default void close() {}
}
