package dev.bellman.core.loop;

import com.google.common.math.Stats;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Learner;
import dev.bellman.core.event.Episode;
import dev.bellman.core.event.Progress;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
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
    private final Map<String, double[]> ownMetrics = new TreeMap<>();
    private long count;

    public void add(Episode episode) {
        int slot = (int) (count++ % WINDOW);
        scores[slot] = episode.score();
        lengths[slot] = episode.length();
        if (!ownMetrics.isEmpty() || !episode.metrics().isEmpty()) {
            ownMetrics.values().forEach(values -> values[slot] = Double.NaN);
            episode.metrics().forEach((name, value) -> column(name)[slot] = value);
        }
    }

    /** The progress of a learner that has played these episodes. */
    public Progress progress(Learner learner, long steps, double seconds) {
        Map<String, Double> metrics = new TreeMap<>(learner.metrics());
        OptionalDouble meanReturn = mean(scores);
        meanReturn.ifPresent(mean -> metrics.put("rollout/ep_rew_mean", mean));
        mean(lengths).ifPresent(mean -> metrics.put("rollout/ep_len_mean", mean));
        EpisodeMetrics.means(ownMetrics).forEach((name, mean) -> metrics.put("metrics/" + name, mean));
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
        if (state.restoring() ? state.has("metrics") : !ownMetrics.isEmpty()) {
            state.sync("metrics", this::syncMetrics);
        }
    }

    private void syncMetrics(State state) {
        List<String> names = List.copyOf(ownMetrics.keySet());
        int stored = state.sync("count", names.size());
        for (int i = 0; i < stored; i++) {
            State own = state.child(Integer.toString(i));
            byte[] present = (state.restoring() ? "" : names.get(i)).getBytes(StandardCharsets.UTF_8);
            byte[] name = Arrays.copyOf(present, own.sync("name_bytes", present.length));
            own.sync("name", name);
            own.sync("values", column(state.restoring() ? new String(name, StandardCharsets.UTF_8) : names.get(i)));
        }
    }

    private double[] column(String name) {
        return ownMetrics.computeIfAbsent(name, _ -> EpisodeMetrics.newColumn(name, ownMetrics.size(), WINDOW));
    }
}
