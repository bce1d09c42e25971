package dev.bellman.env.remote;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Baselines;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.env.Measured;
import dev.bellman.api.env.Step;
import dev.bellman.api.plugin.Setting;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Range;
import dev.bellman.api.space.Space;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A walk along a line, which can keep its state in a static field, wait, die and hang. It needs rl-api alone, so that scripts can make a plugin of it. */
public final class FragileProvider implements EnvironmentProvider<FragileProvider.Settings> {
    /** What goes wrong at the fourth step of an episode. */
    public enum Trouble {
        NONE,
        THROW,
        HALT,
        HANG,
        FORGET
    }

    public record Settings(
            @Setting(value = "false", doc = "Whether all copies in a JVM share their state.")
            boolean shared,

            @Setting(value = "0", doc = "The wait in each step.")
            int waitMillis,

            @Setting(value = "none", doc = "What goes wrong.")
            Trouble trouble,

            @Setting(doc = "A folder in which each trouble leaves a file.")
            Optional<Path> marks,

            @Setting(value = "1000", doc = "How many of those it takes for the trouble to end.")
            int times) {}

    /** A move, of which only those to the right may be long. */
    public record Move(
            boolean right, @Range(min = 1, max = 2) int length) {}

    private static final int[] SHARED = new int[2];

    @Override
    public String id() {
        return "fragile";
    }

    @Override
    public String description() {
        return "A simulator with faults";
    }

    @Override
    public Class<Settings> settings() {
        return Settings.class;
    }

    @Override
    public Environment<?, ?> create(Settings settings) {
        return new Walk(settings, settings.shared() ? SHARED : new int[2]);
    }

    /** Its state is its position and its step. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Walk(Settings settings, int[] state)
            implements Environment<float[], Move>, Constrained<Move>, Measured, Baselines<float[], Move> {
        @Override
        public Space<float[]> observationSpace() {
            return Box.unbounded(2);
        }

        @Override
        public ActionSpace<Move> actionSpace() {
            return ActionSpace.of(Move.class);
        }

        @Override
        public float[] reset(long seed) {
            state[0] = new Rng(seed).nextInt(-5, 6);
            state[1] = 0;
            return new float[] {state[0], 0};
        }

        @Override
        public Step<float[]> step(Move move) {
            if (!isLegal(move)) {
                throw new IllegalStateException("illegal");
            }
            state[0] += move.right() ? move.length() : -move.length();
            if (++state[1] == 4 && settings.trouble() != Trouble.NONE && isDue()) {
                switch (settings.trouble()) {
                    case THROW -> throw new IllegalStateException("the wheel fell off");
                    case HANG -> pause(600_000);
                    default -> Runtime.getRuntime().halt(7);
                }
            }
            pause(settings.waitMillis());
            long shown = settings.trouble() == Trouble.FORGET
                    ? ProcessHandle.current().pid()
                    : state[1];
            return new Step<>(new float[] {state[0], shown}, -Math.abs(state[0]), Math.abs(state[0]) > 12);
        }

        @Override
        public boolean isLegal(Move move) {
            return move.right() || move.length() == 1;
        }

        @Override
        public OptionalInt stepLimit() {
            return OptionalInt.of(40);
        }

        @Override
        public Map<String, Double> metrics() {
            return Map.of("position", (double) state[0]);
        }

        @Override
        public Map<String, Function<float[], Move>> baselines() {
            return Map.of("home", _ -> new Move(state[0] < 0, 1));
        }

        private boolean isDue() {
            return settings.marks().isEmpty()
                    || IntStream.range(0, settings.times()).anyMatch(time -> {
                        try {
                            return settings.marks()
                                    .get()
                                    .resolve("trouble-" + time)
                                    .toFile()
                                    .createNewFile();
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    });
        }

        private static void pause(int millis) {
            try {
                if (millis > 0) {
                    Thread.sleep(millis);
                }
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
