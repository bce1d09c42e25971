package dev.bellman.pipeline;

import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Step;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;

/** The first action picks a road. The long one pays 2 on arrival and the short one 1, so the long one is better unless time counts. */
final class Detour implements Environment<Integer, Integer> {
    static final int LONG = 0;
    static final int SHORT = 1;

    private final double longTime;
    private int place;

    Detour(double longTime) {
        this.longTime = longTime;
    }

    @Override
    public Space<Integer> observationSpace() {
        return new Discrete(3);
    }

    @Override
    public ActionSpace<Integer> actionSpace() {
        return new Discrete(2);
    }

    @Override
    public Integer reset(long seed) {
        place = 0;
        return place;
    }

    @Override
    public Step<Integer> step(Integer action) {
        if (place == 0) {
            place = 1 + action;
            return new Step<>(place, 0, false).withElapsed(action == LONG ? longTime : 1);
        }
        return new Step<>(0, place == 1 + LONG ? 2 : 1, true);
    }
}
