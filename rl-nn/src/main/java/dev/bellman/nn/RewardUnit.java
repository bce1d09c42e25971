package dev.bellman.nn;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayBatch;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;

/** The reward that a replaying learner's networks count as 1. Graphs read it from a variable, which follows a {@link RewardScale}. */
public final class RewardUnit implements Stateful {
    /** For a learner that sets the unit by a rule of its own. */
    public static final Variable UNIT = new Variable("rewards/unit", Shape.SCALAR);

    /** A network that has long predicted rewards this many times too small for its unit has lost the means to learn them. */
    private static final double COLLAPSE = 1000;

    private final NetworkBackend backend;
    private final boolean scales;
    private final RewardScale scale;
    private final Tensor unit = Tensor.scalar(1);

    /** Unless it {@code scales}, the unit stays 1 and rewards stay as they are. */
    public RewardUnit(boolean scales, int copies, Horizon horizon, NetworkBackend backend) {
        this.backend = backend;
        this.scales = scales;
        scale = new RewardScale(copies, horizon);
        backend.write(UNIT, unit);
    }

    /** From the task's rewards, in any shape, to the networks' units. */
    public static Node toUnits(Node rewards) {
        return rewards.dividedBy(UNIT.read().broadcast(rewards.shape()));
    }

    /** From the networks' units, in any shape, to the task's rewards. */
    public static Node toRewards(Node units) {
        return units.times(UNIT.read().broadcast(units.shape()));
    }

    /** Counts one step of every copy, and forgets none of the {@code replayed} steps before it. */
    public void add(Transitions transitions, long replayed) {
        if (scales) {
            scale.remember(replayed);
            scale.add(transitions);
        }
    }

    /** As {@link RewardScale#adjust(ReplayBatch)}. */
    public double adjust(ReplayBatch batch) {
        return scales ? scale.adjust(batch) : 1;
    }

    /** Lets the graphs see the present unit. Returns whether it fell so far that networks which have learned should start again. */
    public boolean refresh() {
        float before = unit.floats()[0];
        float now = scale.unit();
        // A write makes the host wait for a GPU, so small changes gather first.
        if (Math.abs(now - before) > now / 100) {
            unit.floats()[0] = now;
            backend.write(UNIT, unit);
        }
        return now < before / COLLAPSE;
    }

    @Override
    public void sync(State state) {
        state.sync("rewards", scale);
        state.sync("reward_unit", unit);
    }
}
