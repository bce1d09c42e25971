package dev.bellman.algo.reinforce;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.Schedule;
import dev.bellman.api.State;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.AdvantageEstimator;
import dev.bellman.nn.Inputs;
import dev.bellman.nn.Objective;
import dev.bellman.nn.Optimizer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A2C and PPO: every copy takes a fixed number of steps, and then the agent learns from them all. */
final class RolloutAgent extends OnPolicyAgent {
    /** A2C is the case of one pass, one batch and no clipping. */
    record Plan(
            int rolloutSteps,
            double gaeLambda,
            int epochs,
            int batchSize,
            @Nullable Schedule clipRange) {
        static Plan of(A2cSettings a2c) {
            return new Plan(a2c.rolloutSteps(), a2c.gaeLambda(), 1, Integer.MAX_VALUE, null);
        }

        static Plan of(PpoSettings ppo) {
            return new Plan(ppo.rolloutSteps(), ppo.gaeLambda(), ppo.epochs(), ppo.batchSize(), ppo.clipRange());
        }
    }

    /** The spread of advantages, as a share of the usual, below which a round gets less than the whole clip range. */
    private static final double FULL_CLIP_SPREAD = 0.25;

    private final Plan plan;

    private final int length;
    private final Steps rollout;
    private final AdvantageEstimator estimator;
    private final Targets targets;
    private final Batch batch;
    private final Tensor clipRange = Tensor.scalar(0);
    private final Optimizer optimizer;
    private final Rng shuffling;

    RolloutAgent(ActorCritic algorithm, Plan plan, Resources resources) {
        super(algorithm, resources);
        Task task = algorithm.task();
        this.plan = plan;

        length = Shape.of(plan.rolloutSteps(), task.copies()).size();
        rollout = new Steps(task, length);
        estimator = new AdvantageEstimator(algorithm.discount(), plan.gaeLambda(), task.copies());
        targets = Targets.allocate(length);
        batch = Batch.allocate(task, Math.min(plan.batchSize(), length));
        Inputs inputs = new Inputs();
        Objective objective = PolicyObjective.of(
                algorithm, batch, plan.clipRange() == null ? null : clipRange, actor.barrierWeight, inputs);
        optimizer = new Optimizer(algorithm.settings().optimizer(), objective, inputs, resources.backend());
        shuffling = resources.random("minibatches");
    }

    @Override
    public void observe(Transitions transitions) {
        actor.observe(transitions);
        boolean last = rollout.size() + transitions.size() == length;
        for (int copy = 0; copy < transitions.size(); copy++) {
            actor.record(transitions, copy, last, rollout);
        }
        if (last) {
            update();
            rollout.clear();
        }
    }

    @Override
    public void finish() {
        if (updates() == 0 && rollout.size() > estimator.stride()) {
            rollout.cutShort(estimator.stride());
            update();
        }
    }

    @Override
    Optimizer optimizer() {
        return optimizer;
    }

    @Override
    public void sync(State state) {
        super.sync(state);
        state.sync("rollout", rollout);
        state.sync("shuffling", shuffling);
        if (rollout.size() >= length) {
            throw new InvalidInputException(
                    "The stored state does not fit these settings: its rollout is longer than they allow");
        }
    }

    private void update() {
        int size = rollout.size();
        actor.estimate(rollout, estimator, 0, targets, optimizer);
        if (plan.clipRange() != null) {
            // Clipping lets every round move the policy equally far, so many with little at stake would outvote a rare
            // one.
            double stake = Math.min(1, actor.spread(targets.advantages(), size) / FULL_CLIP_SPREAD);
            clipRange.floats()[0] = (float) (stake * plan.clipRange().at(actor.steps()));
        }
        boolean oneBatch = batch.size() >= size;
        double spread = 1;
        for (int epoch = 0; epoch < plan.epochs(); epoch++) {
            if (!oneBatch) {
                int[] order = Arrays.copyOf(targets.order(), size);
                shuffling.shuffle(order);
                System.arraycopy(order, 0, targets.order(), 0, size);
            }
            for (int from = 0; from < size; from += batch.size()) {
                if (epoch == 0 || !oneBatch) {
                    spread = load(from);
                }
                optimizer.step(actor.steps(), spread);
            }
        }
        actor.boundDeviations();
        optimizer.requireFinite();
    }

    private double load(int from) {
        int count = batch.fill(rollout, targets, from);
        batch.weigh(count, count);
        return actor.normalize(batch.advantages().floats(), count);
    }
}
