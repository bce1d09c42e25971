package dev.bellman.algo.reinforce;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.Schedule;
import dev.bellman.api.State;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.AdvantageEstimator;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.RolloutBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A2C and PPO: every copy takes a fixed number of steps, and then the agent learns from them all. */
final class RolloutAgent extends OnPolicyAgent {
    /** What a round consists of. A2C is the case of one pass, one batch and no clipping. */
    record Round(
            int rolloutSteps,
            double gaeLambda,
            int epochs,
            int batchSize,
            @Nullable Schedule clipRange) {
        static Round of(A2cSettings a2c) {
            return new Round(a2c.rolloutSteps(), a2c.gaeLambda(), 1, Integer.MAX_VALUE, null);
        }

        static Round of(PpoSettings ppo) {
            return new Round(ppo.rolloutSteps(), ppo.gaeLambda(), ppo.epochs(), ppo.batchSize(), ppo.clipRange());
        }
    }

    /** The spread of advantages, as a share of the usual, below which a round gets less than the whole clip range. */
    private static final double FULL_CLIP_SPREAD = 0.25;

    private final Round round;
    private final int length;
    private final RolloutBuffer rollout;
    private final AdvantageEstimator estimator;
    private final Batch minibatch;
    private final Tensor clipRange = Tensor.scalar(0);
    private final Optimizer optimizer;
    private final Consumer<RolloutBuffer> feed;
private final Rng shuffling;

    RolloutAgent(ActorCritic algorithm, Round round, Resources resources) {
        super(algorithm, resources);
        int copies = algorithm.task().copies();
        this.round = round;
        length = Shape.of(round.rolloutSteps(), copies).size();
        rollout = newBuffer(length);
        estimator = new AdvantageEstimator(algorithm.discount(), round.gaeLambda(), copies);
        minibatch = newMinibatch(rollout, Math.min(round.batchSize(), length));
optimizer = new Optimizer(algorithm.settings().optimizer(), resources.backend(), false);
feed = compileUpdate(algorithm, minibatch, round.clipRange() == null ? null : clipRange, optimizer);
        shuffling = resources.random("minibatches");
    }

    @Override
    public void observe(Transitions transitions) {
        boolean last = rollout.size() + transitions.size() == length;
        estimateStep(transitions, _ -> last);
        rollout.add(0, transitions.size(), transitions.columns(), estimates);
        if (last) {
            update();
            rollout.clear();
        }
    }

    private void update() {
        int size = rollout.size();
        beginRound(rollout, estimator, 0);
        if (round.clipRange() != null) {
            // Clipping lets every round move the policy equally far, so many with little at stake would outvote a rare
            // one.
            double stake = Math.min(1, spread(rollout.columns(), size) / FULL_CLIP_SPREAD);
            clipRange.floats()[0] = (float) (stake * round.clipRange().at(steps()));
        }
        boolean oneBatch = minibatch.rows() >= size;
        double spread = 1;
        for (int epoch = 0; epoch < round.epochs(); epoch++) {
            if (!oneBatch) {
                rollout.shuffle(shuffling);
            }
            for (int from = 0; from < size; from += minibatch.rows()) {
                if (epoch == 0 || !oneBatch) {
                    spread = normalize(
                            minibatch, rollout.fill(minibatch, from, Math.min(minibatch.rows(), size - from)));
feed.accept(rollout);
                }
                optimizer.step(steps(), spread);
            }
        }
        endRound();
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
}
