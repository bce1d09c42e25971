package dev.bellman.benchmarks;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.env.Step;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.preprocess.PreprocessorProvider;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/** Frames from random play at an Atari game, grey and resized as for training. Its ROM must be at hand. */
final class GameFrames {
    private static final int STEPS = 10_000;

    private final List<byte[]> frames = new ArrayList<>();
    private final Rng random = new Rng(1);

    @SuppressWarnings("unchecked") // These are the types of an Atari game and of its preprocessors.
    GameFrames(String game, int height, int width) {
        EnvironmentProvider<?> atari = Backends.provider(EnvironmentProvider.class, "atari");
        try (Environment<byte[], Integer> environment = (Environment<byte[], Integer>) create(atari, "game: " + game)) {
            Preprocessor<?, ?> grey = preprocessor("grey", "{}", environment.observationSpace());
            Preprocessor<?, ?> resize =
                    preprocessor("resize", "{height: " + height + ", width: " + width + "}", grey.outputSpace());
            Preprocessor.Filter<byte[], byte[]> toGrey = (Preprocessor.Filter<byte[], byte[]>) grey.newFilter();
            Preprocessor.Filter<byte[], byte[]> toSize = (Preprocessor.Filter<byte[], byte[]>) resize.newFilter();
            byte[] screen = environment.reset(1);
            while (frames.size() < STEPS) {
                frames.add(toSize.apply(toGrey.apply(screen)).clone());
                Step<byte[]> step = environment.step(environment.actionSpace().sample(random));
                screen = step.terminated() || step.truncated() ? environment.reset(frames.size()) : step.observation();
            }
        }
    }

    /** Fills each row of {@code [batch, frames, height, width]} with successive frames from a random step on. */
    void sample(Tensor batch) {
        int history = batch.shape().dim(1);
        int size = batch.rowSize() / history;
        for (int row = 0; row < batch.shape().dim(0); row++) {
            int first = random.nextInt(STEPS - history);
            for (int i = 0; i < history; i++) {
                System.arraycopy(frames.get(first + i), 0, batch.bytes(), (row * history + i) * size, size);
            }
        }
    }

    private static Preprocessor<?, ?> preprocessor(String id, String settings, Space<?> input) {
        PreprocessorProvider<?> provider = Backends.provider(PreprocessorProvider.class, id);
        return create(provider, settings, input);
    }

    private static <S extends Record> Environment<?, ?> create(EnvironmentProvider<S> provider, String settings) {
        return provider.create(Settings.of(provider.settings(), settings));
    }

    private static <S extends Record> Preprocessor<?, ?> create(
            PreprocessorProvider<S> provider, String settings, Space<?> input) {
        return provider.create(Settings.of(provider.settings(), settings), input);
    }
}
