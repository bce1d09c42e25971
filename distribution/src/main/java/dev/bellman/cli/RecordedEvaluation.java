package dev.bellman.cli;

import dev.bellman.api.InvalidInputException;
import dev.bellman.core.loop.Assessment;
import dev.bellman.core.record.Recorder;
import dev.bellman.core.run.StoredRun;
import dev.bellman.report.Video;
import dev.bellman.store.AtomicFile;
import dev.bellman.store.OutputFile;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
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
        AtomicReference<Assessment> result = new AtomicReference<>();
        AtomicFile.write(recording, channel -> {
            try (Recorder recorder =
                    new Recorder(stored.configuration().agentConfig().spaces(), channel)) {
                result.set(stored.evaluate(Optional.of(recorder), Interruption.heed()));
                recorder.finish();
            }
        });
        return Objects.requireNonNull(result.get());
    }
}
