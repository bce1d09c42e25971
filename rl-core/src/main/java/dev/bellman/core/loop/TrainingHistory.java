package dev.bellman.core.loop;

import com.google.common.math.Stats;
import com.google.common.math.StatsAccumulator;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Learner;
import dev.bellman.core.event.Episode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * The returns of training and the size of its updates, in periods that each end 5% later than the one before. It follows from
 * steps rather than time, so a run's findings are the same on any machine and after a resume.
 */
final class TrainingHistory implements Stateful {
    /** The KL divergence of a policy from the one before an update, as an algorithm reports it. */
    static final String DIVERGENCE = "train/approx_kl";

    private record Period(long start, double divergence, StatsAccumulator returns) {}

    private final List<Period> periods = new ArrayList<>();

    private long periodEnd = -1;

    /** Starts a period if one is due after so many steps. */
    void reach(long steps, Learner learner) {
        if (steps > periodEnd) {
            open(steps, learner.updates() == 0 ? Double.NaN : learner.metrics().getOrDefault(DIVERGENCE, Double.NaN));
        }
    }

    void add(Episode episode) {
        (periods.isEmpty() ? open(episode.steps(), Double.NaN) : periods.getLast())
                .returns()
                .add(episode.score());
    }

    /** The returns of the periods that start after step {@code from}, up to step {@code to}. */
    Stats returns(double from, double to) {
        StatsAccumulator all = new StatsAccumulator();
        periods.stream()
                .filter(period -> period.start() > from && period.start() <= to)
                .forEach(period -> all.addAll(period.returns()));
        return all.snapshot();
    }

    /** The divergence at the start of each period, or NaN. */
    DoubleStream divergences() {
        return periods.stream().mapToDouble(Period::divergence);
    }

    @Override
    public void sync(State state) {
        int count = state.sync("count", periods.size());
        int bytesEach = Stats.of().toByteArray().length;
        ByteBuffer bytes = ByteBuffer.allocate(count * (Long.BYTES + Double.BYTES + bytesEach));
        if (!state.restoring()) {
            periods.forEach(period -> bytes.putLong(period.start())
                    .putDouble(period.divergence())
                    .put(period.returns().snapshot().toByteArray()));
        }
        state.sync("periods", bytes.rewind());
        if (state.restoring()) {
            periods.clear();
            periodEnd = -1;
            byte[] returns = new byte[bytesEach];
            while (bytes.hasRemaining()) {
                Period period = open(bytes.getLong(), bytes.getDouble());
                bytes.get(returns);
                period.returns().addAll(Stats.fromByteArray(returns));
            }
        }
    }

    private Period open(long start, double divergence) {
        periods.add(new Period(start, divergence, new StatsAccumulator()));
        periodEnd = start + start / 20;
        return periods.getLast();
    }
}
