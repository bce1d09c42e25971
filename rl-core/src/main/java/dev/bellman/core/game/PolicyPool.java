package dev.bellman.core.game;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.core.config.SelfPlaySettings;
import dev.bellman.core.policy.Model;
import dev.bellman.store.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Earlier copies of the policy, which it goes on playing so that it does not forget how to beat them. The oldest makes way for the newest. */
public final class PolicyPool implements Stateful, AutoCloseable {
    private static final long LEAST_INTERVAL = 10_000;

    private final SelfPlaySettings settings;
    private final Model learned;
    private final int capacity;
    private final List<FrozenPolicy> members = new ArrayList<>();
    private long added;
    private long lastAddition;

    /** For the policy that {@code learned} holds. */
    public PolicyPool(Model learned) {
        this.learned = learned;
        settings = learned.agentConfig().run().selfPlay();
        capacity = learned.agentConfig().spaces().isCompetitive() && settings.poolShare() > 0 ? settings.poolSize() : 0;
    }

    /** Adds the present policy if that is due after so many steps. No game may be at work meanwhile. */
    public void reach(long steps, Supplier<Snapshot> policy) {
        if (capacity == 0
                || steps - lastAddition < settings.everySteps().orElse(Math.max(LEAST_INTERVAL, lastAddition / 4))) {
            return;
        }
        lastAddition = steps;
        int place = members.size() < capacity ? members.size() : (int) (added % capacity);
        added++;
        if (place == members.size()) {
            members.add(FrozenPolicy.of(learned, policy.get(), true));
        } else {
            policy.get().restore(members.get(place));
        }
    }

    /** The place of a game's opponent, or -1 if the policy plays every agent. */
    int draw(Rng random) {
        int size = Math.min(members.size(), capacity);
        return size > 0 && random.nextDouble() < settings.poolShare() ? random.nextInt(size) : -1;
    }

    FrozenPolicy member(int place) {
        return members.get(place);
    }

    @Override
    public void sync(State state) {
        added = state.sync("added", added);
        lastAddition = state.sync("last_addition", lastAddition);
        int size = state.sync("size", members.size());
        for (int place = 0; place < size; place++) {
            if (place == members.size()) {
                members.add(FrozenPolicy.of(learned, Snapshot.of(learned), true));
            }
            state.sync(Integer.toString(place), members.get(place));
        }
    }

    @Override
    public void close() {
        members.forEach(FrozenPolicy::close);
    }
}
