package dev.bellman.cli;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.StepBatch;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.loop.Assessment;
import dev.bellman.core.loop.StepListener;
import dev.bellman.core.record.Recorder;
import dev.bellman.core.run.BaselinePlay;
import dev.bellman.core.run.StoredRun;
import dev.bellman.report.Video;
import dev.bellman.store.AtomicFile;
import dev.bellman.store.OutputFile;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An evaluation that is recorded as transitions or as a video, as {@code rl eval} was asked. */
final class RecordedEvaluation {
    private RecordedEvaluation() {}

    static Assessment evaluate(
            StoredRun stored, @Nullable Path recording, @Nullable Path gif, Consumer<String> notices) {
        if (recording != null) {
            OutputFile.RECORDING.check(recording, "--record");
        }
        if (gif != null) {
            OutputFile.GIF.check(gif, "--gif");
            if (recording != null
                    && gif.toAbsolutePath()
                            .normalize()
                            .equals(recording.toAbsolutePath().normalize())) {
                throw new InvalidInputException("--record and --gif name the same file");
            }
            Video video = Video.of(stored.playback(), Video.Limit.GENEROUS);
            video.write(gif);
            if (!video.isWhole()) {
                notices.accept("The episode is too long for one GIF, so " + gif + " shows only its start.");
            }
        }
        if (recording == null) {
            return stored.evaluate(Optional.empty(), Interruption.heed());
        }
        return record(
                recording,
                stored.configuration().agentConfig().spaces(),
                recorder -> stored.evaluate(Optional.of(recorder), Interruption.heed()));
    }

    static Map<String, Object> play(BaselinePlay baseline, @Nullable Path recording) {
        if (recording == null) {
            return baseline.play(new Unrecorded(), Interruption.heed());
        }
        OutputFile.RECORDING.check(recording, "--record");
        return record(recording, baseline.spaces(), recorder -> baseline.play(recorder, Interruption.heed()));
    }

    private static <T> T record(Path file, Spaces spaces, Function<StepListener, T> play) {
        AtomicReference<T> result = new AtomicReference<>();
        AtomicFile.write(file, channel -> {
            try (Recorder recorder = new Recorder(spaces, channel)) {
                result.set(play.apply(recorder));
                recorder.finish();
            }
        });
        return Objects.requireNonNull(result.get());
    }

    private static final class Unrecorded implements StepListener {
        @Override
        public void started(int episode, Environment<?, ?> environment, StepBatch step) {}

        @Override
        public void stepped(Environment<?, ?> environment, StepBatch step) {}
    }
}
