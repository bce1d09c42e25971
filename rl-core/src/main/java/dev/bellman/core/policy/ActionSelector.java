package dev.bellman.core.policy;

import dev.bellman.api.Rng;
import dev.bellman.api.agent.Agent;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.PartMasks;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.collect.Collector;
import dev.bellman.nn.Categorical;
import dev.bellman.nn.CompiledPolicy;
import dev.bellman.nn.Distribution;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a policy on batches of preprocessed observations, and picks actions as the evaluation settings say. */
public final class ActionSelector {
    private final Model model;
    private final double epsilon;
    private final CompiledPolicy policy;
    private final CompiledPolicy.Chooser chooser = this::choose;
    private final boolean[] explores;
    private Rng[] randoms = {};

    public ActionSelector(Model model, int rows) {
        this.model = model;
        epsilon = model.agentConfig().run().eval().epsilon();
        policy = model.compile(rows);
        explores = new boolean[rows];
    }

    /** Writes an action for each row that is playing, with that row's random stream. */
    public void act(Collector collector, Rng[] streams) {
        for (int row = 0; row < collector.rows(); row++) {
            if (collector.isDeciding(row) && collector.showsOpening(row)) {
                reset(row);
            }
        }
        act(collector.transitions(), collector, collector::isDeciding, streams);
    }

    /** Likewise from the observations and masks of {@code step}. A continuous action is not yet clipped to its box. */
    public void act(Transitions step, PartMasks partMasks, IntPredicate playing, Rng[] streams) {
        randoms = streams;
        policy.act(step.observations(), step.masks(), step.actions(), partMasks, playing, chooser);
    }

    /** Makes a recurrent policy forget the row's episode. */
    public void reset(int row) {
        policy.state().reset(row);
    }

    /** Makes a recurrent policy go on from what the agent remembers of the episodes under way. */
    public void takeOver(Agent agent) {
        Tensor own = policy.state().current();
        Tensor theirs = agent.recurrentState();
        for (int row = 0; own != null && theirs != null && row < explores.length; row++) {
            System.arraycopy(theirs.floats(), row * theirs.rowSize(), own.floats(), row * own.rowSize(), own.rowSize());
        }
    }

    /** The buffer of what a recurrent policy remembers, row by row; empty for any other. */
    public float[] memory() {
        Tensor state = policy.state().current();
        return state == null ? new float[0] : state.floats();
    }

    /** How likely {@link #act} is to pick each discrete action, row by row. */
    public double[][] probabilities(Transitions step) {
        double[][] all = new double[step.size()][];
        policy.act(
                step.observations(),
                step.masks(),
                step.actions(),
                PartMasks.NONE,
                _ -> true,
                (distribution, row, _, masks, _) -> {
                    all[row] = ((Categorical) distribution).probabilities(row, masks, model.samples());
                    int[] legal = IntStream.range(0, all[row].length)
                            .filter(action -> Choices.isLegal(masks, row, action))
                            .toArray();
                    for (int action : legal) {
                        all[row][action] = (1 - epsilon) * all[row][action] + epsilon / legal.length;
                    }
                });
        return all;
    }

    private void choose(Distribution distribution, int row, int part, @Nullable Tensor masks, Tensor actions) {
        if (part == 0) {
            explores[row] = epsilon > 0 && randoms[row].nextDouble() < epsilon;
        }
        if (explores[row]) {
            distribution.uniform(row, masks, randoms[row], actions);
        } else if (model.samples()) {
            distribution.sample(row, masks, randoms[row], actions);
        } else {
            distribution.mode(row, masks, actions);
        }
    }
}
