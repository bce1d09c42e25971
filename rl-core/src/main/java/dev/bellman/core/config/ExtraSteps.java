package dev.bellman.core.config;

import com.google.common.collect.Maps;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the environment steps that a run takes beside its training steps. Any thread may add. */
public final class ExtraSteps implements Stateful {
    /** What a step was taken for. */
    public enum Purpose {
        EVALUATION,
        VIDEO,
        /** To bring a copy back to where its training episode was. */
        REPLAY;

        /** The name of its count, in the summary and in a checkpoint. */
        public String key() {
            return name().toLowerCase(Locale.ROOT) + "_steps";
        }
    }

    private final Map<Purpose, AtomicLong> counts = Maps.toMap(List.of(Purpose.values()), _ -> new AtomicLong());

    public void add(Purpose purpose, long steps) {
        count(purpose).addAndGet(steps);
    }

    public long get(Purpose purpose) {
        return count(purpose).get();
    }

    /** Raises a count to what was recorded earlier. */
    public void raise(Purpose purpose, long steps) {
        count(purpose).accumulateAndGet(steps, Math::max);
    }

    @Override
    public void sync(State state) {
        for (Purpose purpose : Purpose.values()) {
            raise(purpose, state.sync(purpose.key(), get(purpose)));
        }
    }

    private AtomicLong count(Purpose purpose) {
        return Objects.requireNonNull(counts.get(purpose));
    }
}
