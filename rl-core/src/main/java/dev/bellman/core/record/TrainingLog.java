package dev.bellman.core.record;

import dev.bellman.api.Rng;
import dev.bellman.api.agent.Dataset;
import dev.bellman.api.agent.Transitions;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.loop.StepListener;
import dev.bellman.core.policy.Model;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The log that a run learns from, preprocessed and split into training and held-out episodes. */
public final class TrainingLog implements AutoCloseable {
    /** A longer episode is held out in stretches of so many decisions, since a log may be one episode. */
    private static final int STRETCH = 1000;

    private final StoredDataset training;
    private final StoredDataset heldOut;
    private final double heldOutShare;
    private final RowPlayer player;
    private long stretches;
    private int length;
    private boolean holdsOut;
    private long episodes;
    private long unknown;
    private double rewards;
    private long checksum;

    private TrainingLog(Model model, boolean hasRewards) {
        AgentConfig agentConfig = model.agentConfig();
        training = new StoredDataset(agentConfig.task(), hasRewards);
        heldOut = new StoredDataset(agentConfig.task(), hasRewards);
        heldOutShare = agentConfig.run().data().heldOut();
        player = new RowPlayer(agentConfig.spaces(), model.preprocessing(), agentConfig.task(), this::add);
    }

    /** Reads a file or a folder through the model's preprocessors. */
    public static TrainingLog read(Path path, Model model, BooleanSupplier interrupted) {
        Recording recording = new Recording(
                path, model.agentConfig().run().data(), model.agentConfig().spaces());
        return new TrainingLog(model, recording.contents().rewards()).filled(rows -> recording.read(rows, interrupted));
    }

    /** Likewise with the steps that {@code play} shows its listener. */
    public static TrainingLog of(Consumer<StepListener> play, Model model) {
        return new TrainingLog(model, true)
                .filled(rows -> play.accept(new PlayedRows(model.agentConfig().spaces(), rows)));
    }

    public Dataset training() {
        return training;
    }

    public Dataset heldOut() {
        return heldOut;
    }

    public long rows() {
        return training.size() + heldOut.size();
    }

    public long episodes() {
        return episodes;
    }

    /** The rows of which the log does not say what followed. */
    public long unknownEndings() {
        return unknown;
    }

    /** Of the log's episodes, before preprocessing. */
    public double meanReturn() {
        return rewards / episodes;
    }

    public long checksum() {
        return checksum;
    }

    @Override
    public void close() {
        try (heldOut) {
            training.close();
        }
    }

    private TrainingLog filled(Consumer<Consumer<Recording.Row>> source) {
        try {
            source.accept(player::accept);
            player.accept(null);
            training.seal();
            heldOut.seal();
            checksum = Rng.derive(training.checksum(), heldOut.checksum());
            return this;
        } catch (Throwable e) {
            close();
            throw e;
        }
    }

    private void add(Transitions step, Recording.Row row, boolean ends) {
        boolean closes = ends || ++length == STRETCH;
        (holdsOut ? heldOut : training).add(step, row.known(), !closes);
        rewards += row.step().reward();
        episodes += ends ? 1 : 0;
        unknown += row.known() ? 0 : 1;
        if (closes) {
            length = 0;
            holdsOut = isHeldOut(++stretches);
        }
    }

    /** One of each block, at a random place in case a log alternates its sources. The first block's is its last, so a small log loses none. */
    private boolean isHeldOut(long stretch) {
        if (heldOutShare == 0) {
            return false;
        }
        long size = Math.round(1 / heldOutShare);
        long block = stretch / size;
        return stretch % size == (block == 0 ? size - 1 : Math.floorMod(Rng.derive(0, block), size));
    }
}
