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
import dev.bellman.nn.KlController;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.RolloutBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A2C and PPO: every copy takes a fixed number of steps, and then the agent learns from them all. */
final class RolloutAgent extends OnPolicyAgent {
    /** What a round consists of. A2C is the case of one pass, one batch and no clipping. */
    record Round(
            int rolloutSteps,
            double gaeLambda,
            int epochs,
            int batchSize,
            int maxGrowth,
            @Nullable Schedule clipRange,
            Schedule targetKl) {
        static Round of(A2cSettings a2c) {
            return new Round(a2c.rolloutSteps(), a2c.gaeLambda(), 1, Integer.MAX_VALUE, 1, null, Schedule.constant(0));
        }

        static Round of(PpoSettings ppo) {
            return new Round(
                    ppo.rolloutSteps(),
                    ppo.gaeLambda(),
                    ppo.epochs(),
                    ppo.batchSize(),
                    ppo.maxGrowth(),
                    ppo.clipRange(),
                    ppo.targetKl());
        }
    }

    /** The spread of advantages, as a share of the usual, below which a round gets less than the whole clip range. */
    private static final double FULL_CLIP_SPREAD = 0.25;

    /** A rollout doubles once the run is about this many times as long. Short ones start a run fast, and long ones average out its noise. */
    private static final int ROUNDS_BEFORE_GROWTH = 32;

    /** A rollout does not grow past this many bytes of observations. */
    private static final int MOST_GROWN_BYTES = 1 << 28;

    /** The buffers of an update, and what readies the optimizer for them. */
    private record Minibatch(Batch columns, Runnable feed) {}

    private final ActorCritic algorithm;
    private final Round round;
    private final int length;
    private final int mostGrowth;
    private final RolloutBuffer rollout;
    private final AdvantageEstimator estimator;
    private final Map<Integer, Minibatch> minibatches = new HashMap<>();
    private final Tensor clipRange = Tensor.scalar(0);
    private final Optimizer optimizer;

    private final Rng shuffling;
    private final KlController stepSize = new KlController();

    RolloutAgent(ActorCritic algorithm, Round round, Resources resources) {
        super(algorithm, resources);
        int copies = algorithm.task().copies();
        this.round = round;
        length = Shape.of(round.rolloutSteps(), copies).size();
        mostGrowth = Math.clamp(
                MOST_GROWN_BYTES
                        / algorithm.task().observations().type().bytes()
                        / length
                        / algorithm.task().observations().shape().size(),
                1,
                round.maxGrowth());
        rollout = newBuffer(length, Math.min(round.rolloutSteps(), round.batchSize()));
        estimator = new AdvantageEstimator(algorithm.discount(), round.gaeLambda(), copies);
        this.algorithm = algorithm;
        optimizer = new Optimizer(algorithm.settings().optimizer(), resources.backend(), false);
        minibatch(1);
        shuffling = resources.random("minibatches");
    }

    @Override
    public void observe(Transitions transitions) {
        int wanted = length * growth();
        estimateStep(transitions);
        rollout.collect(transitions, estimates, wanted, this::nextValues, this::update);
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
        int growth = growth();
        int epochs = (int) Math.ceil(round.epochs() / Math.sqrt(growth));
        Minibatch sized = minibatch(growth);
        Batch minibatch = sized.columns();
        boolean oneBatch = minibatch.rows() >= size;
        double spread = 1;
        double target = warmsUp() ? 0 : round.targetKl().at(steps());
        double kl = 0;
        for (int epoch = 0; epoch < epochs && !KlController.isEnough(kl, target); epoch++) {
            if (!oneBatch) {
                rollout.shuffle(shuffling);
            }
            for (int from = 0; from < size; from += minibatch.rows()) {
                if (epoch == 0 || !oneBatch) {
                    spread = normalize(
                            minibatch, rollout.fill(minibatch, from, Math.min(minibatch.rows(), size - from)));
                    sized.feed().run();
                }
                optimizer.step(steps(), spread, target > 0 ? stepSize.factor() : 1);
                // Reading makes the host wait for a GPU, so the last full batch of a pass speaks for it.
                if (target > 0 && (oneBatch || from / minibatch.rows() == size / minibatch.rows() - 1)) {
                    kl = optimizer.metric(ActorCritic.KL);
                }
            }
        }
        if (target > 0) {
            stepSize.adapt(kl, target);
        } else if (warmsUp()) {
            stepSize.startSmall();
        }
        endRound();
    }

    /** How many times as long as the first the present rollout is. */
    private int growth() {
        long earlier = steps() - rollout.size();
        return Integer.highestOneBit(Math.clamp(1 + earlier / length / ROUNDS_BEFORE_GROWTH, 1, mostGrowth));
    }

    /** A batch grows about as the root of the rollout. */
    private Minibatch minibatch(int growth) {
        int rows = Math.min(round.batchSize(), length) << Math.ceilDiv(Integer.numberOfTrailingZeros(growth), 2);
        return minibatches.computeIfAbsent(rows, _ -> {
            Batch columns = newMinibatch(rollout, rows);
            return new Minibatch(
                    columns,
                    compileUpdate(
                            algorithm, rollout, columns, round.clipRange() == null ? null : clipRange, optimizer));
        });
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
        if (state.has("step_size")) {
            state.sync("step_size", stepSize);
        }
        if (rollout.size() >= length * growth()) {
            throw new InvalidInputException(
                    "The stored state does not fit these settings: its rollout is longer than they allow");
        }
    }
}
