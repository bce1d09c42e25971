package dev.bellman.core.loop;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.core.event.Episode;
import java.util.Arrays;
import java.util.OptionalDouble;

/** Counts episodes, and averages the last hundred. */
final class RecentEpisodes implements Stateful {
    private static final int WINDOW = 100;

    private final double[] scores = new double[WINDOW];
    private final double[] lengths = new double[WINDOW];
    private long count;

    void add(Episode episode) {
        int slot = (int) (count++ % WINDOW);
        scores[slot] = episode.score();
        lengths[slot] = episode.length();
    }

    long count() {
        return count;
    }

    OptionalDouble meanReturn() {
        return Arrays.stream(scores).limit(count).average();
    }

    OptionalDouble meanLength() {
        return Arrays.stream(lengths).limit(count).average();
    }

    @Override
    public void sync(State state) {
        count = state.sync("count", count);
        state.sync("scores", scores);
        state.sync("lengths", lengths);
    }
}
