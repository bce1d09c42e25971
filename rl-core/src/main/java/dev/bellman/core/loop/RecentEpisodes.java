package dev.bellman.core.loop;

import com.google.common.math.Stats;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Learner;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Progress;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Counts episodes, and averages the last hundred. */
public final class RecentEpisodes implements Stateful {
    private static final int WINDOW = 100;
    private static final int LATEST = 10;

    private final double[] scores = new double[WINDOW];
    private final double[] lengths = new double[WINDOW];
    private long count;

    public void add(Episode episode) {
        int slot = (int) (count++ % WINDOW);
        scores[slot] = episode.score();
        lengths[slot] = episode.length();
    }

    /** The progress of a learner that has played these episodes. */
    public Progress progress(Learner learner, long steps, double seconds) {
        Map<String, Double> metrics = new TreeMap<>(learner.metrics());
        OptionalDouble meanReturn = mean(scores);
        meanReturn.ifPresent(mean -> metrics.put("rollout/ep_rew_mean", mean));
        mean(lengths).ifPresent(mean -> metrics.put("rollout/ep_len_mean", mean));
        metrics.put("time/fps", seconds > 0 ? steps / seconds : 0);
        metrics.put("train/n_updates", (double) learner.updates());
        return new Progress(steps, learner.updates(), count, seconds, meanReturn, Collections.unmodifiableMap(metrics));
    }

    /** What training scores now: the mean, or what the latest episodes show if it lags. Infinite while too few have ended to say. */
    double presentReturn() {
        if (count < LATEST) {
            return Double.POSITIVE_INFINITY;
        }
        Stats latest = Stats.of(LongStream.range(count - LATEST, count).mapToDouble(i -> scores[(int) (i % WINDOW)]));
        return Math.max(
                mean(scores).orElseThrow(), latest.mean() - latest.sampleStandardDeviation() / Math.sqrt(LATEST));
    }

    private OptionalDouble mean(double[] values) {
        return Arrays.stream(values).limit(count).average();
    }

    @Override
    public void sync(State state) {
        count = state.sync("count", count);
        state.sync("scores", scores);
        state.sync("lengths", lengths);
    }
}
