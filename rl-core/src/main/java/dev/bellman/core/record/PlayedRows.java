package dev.bellman.core.record;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.loop.StepListener;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the steps of an evaluation into a log's rows, as if they had been recorded and read again. */
final class PlayedRows implements StepListener {
    private final Spaces spaces;
    private final StepColumns columns;
    private final Consumer<Recording.Row> consumer;

    PlayedRows(Spaces spaces, Consumer<Recording.Row> consumer) {
        this.spaces = spaces;
        this.consumer = consumer;
        columns = new StepColumns(spaces);
    }

    @Override
    public void started(int episode, Environment<?, ?> environment, StepBatch step) {
        columns.start(episode, step);
    }

    @Override
    public void stepped(Environment<?, ?> environment, StepBatch step) {
        columns.step(
                step,
                row -> consumer.accept(new Recording.Row(
                        spaces.observations().read(row.tensor(RecordingColumns.OBSERVATION), 0),
                        mask(row.find(RecordingColumns.ACTION_MASK)),
                        spaces.actions().read(row.tensor(RecordingColumns.ACTION), 0),
                        new Step<>(
                                spaces.observations().read(row.tensor(RecordingColumns.NEXT_OBSERVATION), 0),
                                step.rewards()[0],
                                step.terminated()[0],
                                step.truncated()[0],
                                step.livesLost()[0],
                                step.elapsed()[0]),
                        mask(row.find(RecordingColumns.NEXT_ACTION_MASK)),
                        true)));
    }

    private static byte[] mask(@Nullable Tensor column) {
        return column == null ? Recording.NO_MASK : column.bytes().clone();
    }
}
