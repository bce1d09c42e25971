package dev.bellman.core.offline;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.agent.Dataset;
import dev.bellman.api.agent.Task;
import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.core.config.Configuration;
import dev.bellman.core.event.Finding;
import dev.bellman.core.policy.Model;
import dev.bellman.core.record.TrainingLog;
import dev.bellman.nn.Trunk;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * What a log can tell of a policy.
 *
 * @param figures by their keys under {@code log} in the summary
 */
public record LogAssessment(Map<String, Object> figures, List<Finding> findings) {
    public static final String ESTIMATE = "estimated_return";

    private static final int USUAL_UPDATES = 10_000;
    private static final double MOST_UNSUPPORTED = 0.05;

    /** Of the policy that the model holds, taking its most likely actions. No training or saving may follow. */
    public static LogAssessment of(
            Configuration configuration,
            Model model,
            TrainingLog log,
            BooleanSupplier interrupted,
            Consumer<String> notices) {
        Task task = configuration.agentConfig().task();
        PolicyProbe probe = new PolicyProbe(model, task);
        Batch batch = Dataset.allocate(task, Trunk.seesImages(task) ? 32 : 256);
        LogMeans departures = new LogMeans(model.backend(), task, batch, (observations, inputs) -> {
            Node logged = inputs.of(Columns.ACTIONS, batch.tensor(Columns.ACTIONS));
            return List.of(probe.differs(
                    probe.action(observations, PolicyProbe.column(batch, Columns.MASKS, inputs), logged), logged));
        });
        Map<String, Object> figures = new LinkedHashMap<>();
        figures.put("rows", log.rows());
        figures.put("episodes", log.episodes());
        figures.put("held_out_rows", log.heldOut().size());
        boolean hasRewards = log.training().hasRewards();
        if (hasRewards) {
            figures.put("mean_return", log.meanReturn());
        }
        double heldOut = departures.over(log.heldOut())[0];
        if (log.heldOut().size() > 0) {
            figures.put("held_out_agreement", 1 - heldOut);
        }
        figures.put(
                "departure_share",
                (departures.over(log.training())[0] * log.training().size()
                                + heldOut * log.heldOut().size())
                        / log.rows());
        int updates =
                configuration.run().data().estimateUpdates().orElse(configuration.hasEnvironment() ? 0 : USUAL_UPDATES);
        if (!hasRewards || updates == 0) {
            return new LogAssessment(figures, List.of());
        }
        try {
            FittedQ.Outcome fitted = new FittedQ(probe, batch).fit(log.training(), updates, interrupted);
            figures.put("unsupported_share", fitted.unsupported());
            // By the performance difference lemma (Kakade and Langford, 2002). An error in the level of the values
            // cancels.
            figures.put(ESTIMATE, log.meanReturn() + fitted.advantage() * log.rows() / log.episodes());
            return new LogAssessment(figures, findings(fitted));
        } catch (DivergenceException e) {
            notices.accept("The policy's return has no estimate: in fitted Q evaluation, " + e.getMessage() + ".");
            return new LogAssessment(figures, List.of());
        }
    }

    private static List<Finding> findings(FittedQ.Outcome fitted) {
        return fitted.unsupported() <= MOST_UNSUPPORTED
                ? List.of()
                : List.of(
                        new Finding(
                                "unsupported_actions",
                                "The policy often takes actions that the log does not show.",
                                "It does so at " + Math.round(100 * fitted.unsupported())
                                        + "% of the logged decisions. The log cannot tell what follows them, so the estimated return may be far off."));
    }
}
