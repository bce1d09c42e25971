package dev.bellman.algo.reinforce;

import dev.bellman.api.State;
import dev.bellman.api.agent.Resources;
import dev.bellman.api.agent.Task;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.tensor.Batch;
import dev.bellman.nn.AdvantageEstimator;
import dev.bellman.nn.Optimizer;
import dev.bellman.nn.RolloutBuffer;
import java.util.List;
import java.util.stream.Stream;

/**
 * REINFORCE: one update from every few whole episodes, whose steps pass the graph in chunks. With several copies, the
 * episodes under way at an update are kept for the next, since dropping them would favour short ones.
 */
final class EpisodeAgent extends OnPolicyAgent {
    private static final int CHUNK_STEPS = 128;
    private static final int CHUNK_SEQUENCES = 4;

    /**
     * While the offset takes all of the mean error, nothing holds the network's own level, and on few episodes the two
     * can drift apart without end. A share of 1 would also stop that, but put each batch's luck into the targets.
     */
    private static final double HANDOVER = 0.2;

    private final ReinforceSettings settings;
    private final List<RolloutBuffer> underWay;
    private final RolloutBuffer finished;
    private final AdvantageEstimator estimator;
    private final Batch chunk;
    private final Optimizer optimizer;

    private final Runnable feed;
    private int episodes;

    EpisodeAgent(ActorCritic algorithm, ReinforceSettings settings, Resources resources) {
        super(algorithm, resources);
        Task task = algorithm.task();
        this.settings = settings;
        underWay = Stream.generate(() -> newBuffer(1, 1)).limit(task.copies()).toList();
        int chunkSteps = settings.network().isRecurrent()
                ? CHUNK_SEQUENCES * settings.network().sequenceSteps()
                : CHUNK_STEPS;
        finished = newBuffer(chunkSteps, chunkSteps);
        estimator = new AdvantageEstimator(settings.gamma(), 1, 1);
        chunk = newMinibatch(finished, chunkSteps);
        optimizer = new Optimizer(settings.optimizer(), resources.backend(), true);
        feed = compileUpdate(algorithm, finished, chunk, null, optimizer);
    }

    @Override
    public void observe(Transitions transitions) {
        estimateStep(transitions);
        RolloutBuffer.markEnds(
                transitions,
                estimates,
                copy -> underWay.get(copy).size() + 1 == settings.maxEpisodeSteps(),
                this::nextValues);
        for (int copy = 0; copy < transitions.size(); copy++) {
            if (transitions.isIdle(copy)) {
                continue;
            }
            RolloutBuffer episode = underWay.get(copy);
            episode.add(copy, 1, transitions.columns(), estimates);
            if (estimates.flags(RolloutBuffer.ENDS)[copy]) {
                finished.drain(episode);
                episodes++;
            }
        }
        if (episodes >= settings.episodesPerUpdate()) {
            update();
            finished.clear();
            episodes = 0;
        }
    }

    @Override
    public void finish() {
        if (updates() > 0) {
            return;
        }
        for (RolloutBuffer episode : underWay) {
            episode.cutShort(1);
            finished.drain(episode);
        }
        if (finished.size() > 0) {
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
        episodes = state.sync("episodes", episodes);
        state.sync("finished", finished);
        for (int copy = 0; copy < underWay.size(); copy++) {
            state.sync("copy" + copy, underWay.get(copy));
        }
    }

    private void update() {
        int total = finished.size();
        float shift = beginRound(finished, estimator, HANDOVER);
        // Left at the old offset, these steps would ask for the same correction again, and it would swing ever wider.
        for (RolloutBuffer episode : underWay) {
            float[] values = episode.columns().floats(RolloutBuffer.VALUES);
            for (int row = 0; row < episode.size(); row++) {
                values[row] += shift;
            }
        }
        double spread = normalize(finished.columns(), total);
        for (int from = 0; from < total; from += chunk.rows()) {
            finished.fill(chunk, from, total);
            feed.run();
            if (from + chunk.rows() < total) {
                optimizer.accumulate();
            }
        }
        optimizer.step(steps(), spread);
        endRound();
    }
}
