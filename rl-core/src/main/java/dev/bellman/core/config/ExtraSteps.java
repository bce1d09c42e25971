package dev.bellman.core.config;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLongArray;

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

    private final AtomicLongArray counts = new AtomicLongArray(Purpose.values().length);

    public void add(Purpose purpose, long steps) {
        counts.addAndGet(purpose.ordinal(), steps);
    }

    public long get(Purpose purpose) {
        return counts.get(purpose.ordinal());
    }

    /** Raises a count to what was recorded earlier. */
    public void raise(Purpose purpose, long steps) {
        counts.accumulateAndGet(purpose.ordinal(), steps, Math::max);
    }

    @Override
    public void sync(State state) {
        for (Purpose purpose : Purpose.values()) {
            raise(purpose, state.sync(purpose.key(), get(purpose)));
        }
    }
}
