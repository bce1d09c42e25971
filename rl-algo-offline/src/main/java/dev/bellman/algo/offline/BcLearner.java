package dev.bellman.algo.offline;

import dev.bellman.api.Rng;
import dev.bellman.api.State;
import dev.bellman.api.agent.Dataset;
import dev.bellman.api.agent.OfflineLearner;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.nn.LogScale;
import dev.bellman.nn.Objective;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.PolicyLearning;
import dev.bellman.nn.SizedGraphs;
import dev.bellman.nn.ValueLearning;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Maximises the likelihood of logged actions. It trains a candidate, and the policy is a copy of the candidate that did best on held-out
 * episodes, so learning for too long does no harm.
 */
final class BcLearner implements OfflineLearner {
    private static final int FEWEST_UPDATES_BETWEEN_CHECKS = 25;
    private static final int MOST_UPDATES_BETWEEN_CHECKS = 500;
    private static final int MOST_CHECKED_ROWS = 1 << 13;
    /** In nats. */
    private static final double LEAST_GAIN = 0.002;

    private static final int FALLS = 3;
    private static final double FALL = 0.25;

    /** One size of the update, and of the loss of each row alone. */
    private record Sized(Optimizer.Compiled update, Routine check, Node losses) {}

    private final BcSettings settings;
    private final PolicyNetwork network;
    private final Resources resources;
    private final Batch batch;
    private final Optimizer optimizer;
    private final SizedGraphs<Sized> sizes;
    private final Routine keep;
    private final Routine revert;
    private final Rng sampling;
    private @Nullable Dataset training;
    private @Nullable Dataset checked;
    private long interval;
    private double latestLoss = Double.NaN;
    private double bestLoss = Double.POSITIVE_INFINITY;
    private int waited;
    private int falls;

    BcLearner(BcSettings settings, PolicyNetwork network, Resources resources) {
        this.settings = settings;
        this.network = network;
        this.resources = resources;
        NetworkBackend backend = resources.backend();
        Task task = network.task();
        batch = Dataset.allocate(task, settings.batchSize())
                .select(Set.of(Columns.OBSERVATIONS, Columns.MASKS, Columns.ACTIONS)::contains);
        optimizer = new Optimizer(settings.optimizer(), backend, false);
        Parameters candidate = new Parameters("candidate");
        sizes = SizedGraphs.of(task.observations(), batch.rows(), (observations, inputs) -> {
            Node actions = inputs.of(Columns.ACTIONS, batch.tensor(Columns.ACTIONS));
            Node losses = network.loss(candidate, network.trunk().encode(observations), actions, batch, inputs);
            return new Sized(
                    optimizer.compile(Objective.minimize(losses.mean(), candidate), inputs),
                    inputs.compile(backend, Graph.of(losses)),
                    losses);
        });
        Parameters policy = network.parameters();
        network.head(policy, network.trunk().encode(task.observations().input(Columns.OBSERVATIONS, 1)));
        keep = backend.compile(ValueLearning.follow(policy, candidate, 1));
        revert = backend.compile(ValueLearning.follow(candidate, policy, 1));
        candidate.initialize(backend, resources.random("weights"));
        keep.run();
        sampling = resources.random("minibatches");
    }

    @Override
    public void adoptPolicy() {
        revert.run();
    }

    @Override
    public void open(Dataset training, Dataset heldOut) {
        this.training = training;
        checked = heldOut.size() > 0 ? heldOut : training;
        interval =
                Math.clamp(training.size() / batch.rows(), FEWEST_UPDATES_BETWEEN_CHECKS, MOST_UPDATES_BETWEEN_CHECKS);
        LogScale.measure(
                training,
                network.task(),
                resources.random("statistics"),
                network.trunk().statistics(resources.backend()));
        check();
    }

    @Override
    public boolean sweep() {
        Objects.requireNonNull(training).sample(sampling, 1, batch);
        optimizer.select(sizes.load(batch.tensor(Columns.OBSERVATIONS)).update());
        optimizer.step(updates(), 1, StrictMath.pow(FALL, falls));
        if (updates() % interval == 0) {
            waited = check() ? 0 : waited + 1;
            if (waited >= settings.patience() && falls < FALLS) {
                waited = 0;
                falls++;
                revert.run();
            }
        }
        return falls == FALLS;
    }

    @Override
    public void finish() {
        if (updates() % interval != 0) {
            check();
        }
    }

    @Override
    public long updates() {
        return optimizer.steps();
    }

    @Override
    public Map<String, Double> metrics() {
        Map<String, Double> metrics = optimizer.metrics();
        metrics.put("train/held_out_loss", latestLoss);
        return metrics;
    }

    @Override
    public void publish() {
        optimizer.requireFinite();
    }

    @Override
    public void sync(State state) {
        state.sync("optimizer", optimizer);
        state.sync("sampling", sampling);
        latestLoss = state.sync("latest_loss", latestLoss);
        bestLoss = state.sync("best_loss", bestLoss);
        waited = state.sync("waited", waited);
        falls = state.sync("falls", falls);
    }

    /** Makes the candidate the policy if it is the best so far, and returns whether it is so by a margin. */
    private boolean check() {
        Dataset log = Objects.requireNonNull(checked);
        int count = (int) Math.min(log.size(), MOST_CHECKED_ROWS);
        double sum = 0;
        for (int from = 0; from < count; from += batch.rows()) {
            int filled = log.spread(from, count, 1, batch);
            Sized sized = sizes.load(batch.tensor(Columns.OBSERVATIONS));
            sized.check().run();
            sum += filled
                    * PolicyLearning.mean(sized.check().result(sized.losses()).floats(), filled);
        }
        latestLoss = sum / count;
        boolean gained = latestLoss < bestLoss - LEAST_GAIN;
        if (latestLoss < bestLoss) {
            bestLoss = latestLoss;
            keep.run();
        }
        return gained;
    }
}
