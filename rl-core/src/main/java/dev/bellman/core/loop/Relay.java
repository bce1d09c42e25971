package dev.bellman.core.loop;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Space;
import dev.bellman.core.config.Spaces;

/** Hands on steps that happened elsewhere, so that a simulator or a recording is served by the same lane as any environment. */
public final class Relay implements Environment<Object, Object>, Masked {
    private final Spaces spaces;
    private final Masked legal;
    private Step<Object> latest = new Step<>(0, 0, true);

    public Relay(Spaces spaces, Masked legal) {
        this.spaces = spaces;
        this.legal = legal;
    }

    /** Sets what the next step returns, or the observation of the next reset. */
    public void show(Step<Object> step) {
        latest = step;
    }

    @Override
    @SuppressWarnings("unchecked") // Nothing is read through the erased type.
    public Space<Object> observationSpace() {
        return (Space<Object>) spaces.observations();
    }

    @Override
    @SuppressWarnings("unchecked") // Likewise.
    public ActionSpace<Object> actionSpace() {
        return (ActionSpace<Object>) spaces.actions();
    }

    @Override
    public Object reset(long seed) {
        return latest.observation();
    }

    @Override
    public Step<Object> step(Object action) {
        return latest;
    }

    @Override
    public boolean isLegal(int action) {
        return legal.isLegal(action);
    }
}
