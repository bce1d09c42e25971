package dev.bellman.algo.reinforce;

import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.nn.PolicyHeads;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Protects a policy that the run started from. A fresh critic's advantages are noise, so the first rounds' changes to it are undone.
 * Its real actions then explore little at first, which keeps its level, and later as widely as a new policy's, which finds better ones.
 */
final class CriticWarmup {
    static final String FINE_TUNING = "algorithm.critic_warmup_steps: 5000";

    private static final double FIRST_SHARE_OF_DEVIATION = 0.3;
    private static final double WIDENING_STEPS = 150_000;

    private final PolicySettings settings;
    private final NetworkBackend backend;
    private final List<Variable> weights;
    private final Map<Variable, Tensor> held = new LinkedHashMap<>();

    /** {@code weights} are those of both networks. */
    CriticWarmup(PolicySettings settings, NetworkBackend backend, List<Variable> weights) {
        this.settings = settings;
        this.backend = backend;
        this.weights = weights.stream()
                .filter(variable -> variable.name().startsWith("agent/policy/"))
                .toList();
    }

    /** Lets a clone of a rule explore. Its most likely actions stay as they are. */
    void widenDeviations(long steps) {
        double share = FIRST_SHARE_OF_DEVIATION + (1 - FIRST_SHARE_OF_DEVIATION) * steps / WIDENING_STEPS;
        float least = (float) StrictMath.log(share * settings.initialDeviation());
        for (Variable variable : weights) {
            if (variable.name().endsWith("/" + PolicyHeads.LOG_DEVIATION)) {
                Tensor logs = backend.read(variable);
                for (int i = 0; i < logs.floats().length; i++) {
                    logs.floats()[i] = Math.max(logs.floats()[i], least);
                }
                backend.write(variable, logs);
            }
        }
    }

    /** Whether the round under way will be undone. */
    boolean holdsPolicy() {
        return !held.isEmpty();
    }

    /** {@code earlier} are the steps before those of this round. */
    void beginRound(long earlier) {
        if (earlier < settings.criticWarmupSteps()) {
            weights.forEach(variable -> held.put(variable, backend.read(variable)));
        }
    }

    void endRound(long steps) {
        held.forEach(backend::write);
        held.clear();
        if (settings.criticWarmupSteps() > 0 && steps < WIDENING_STEPS) {
            widenDeviations(steps);
        }
    }
}
