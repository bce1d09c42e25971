package dev.bellman.nn;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A compiled training step: forward pass, backpropagation, clipping and the update in one call of the backend. Fill the
 * buffers of its {@link Inputs}, then {@link #step}.
 *
 * <p>Its moments are variables of the backend, named after their weights, so a weight belongs to one optimizer. The owner
 * passes the optimizer itself through its own {@code sync}.
 */
public final class Optimizer implements Stateful {
    /** Reading a loss makes the host wait for a GPU, so most steps do not. Weights that are NaN stay so until one does. */
    private static final int STEPS_BETWEEN_CHECKS = 32;

    /** One objective, compiled for this optimizer. */
    public static final class Compiled {
        private final Routine routine;
        private final @Nullable Routine accumulation;
        private final List<Variable> weights;
        private final List<String> tags;

        /** The loss, then the node of each tag. */
        private final List<Node> watched;

        private Compiled(
                Routine routine,
                @Nullable Routine accumulation,
                List<Variable> weights,
                List<String> tags,
                List<Node> watched) {
            this.routine = routine;
            this.accumulation = accumulation;
            this.weights = weights;
            this.tags = tags;
            this.watched = watched;
        }
    }

    private final OptimizerSettings settings;
    private final Tensor rate = Tensor.scalar(0);
    private final Tensor epsilon = Tensor.scalar(0);
    private final Tensor normLimit = Tensor.scalar(0);
    private final Node limitInput = Node.input("optimizer_norm_limit");
    private final Node rateInput = Node.input("optimizer_rate");
    private final Node epsilonInput = Node.input("optimizer_epsilon");
    private final NetworkBackend backend;
    private final boolean accumulates;
    private @Nullable Compiled selected;
    private float[] latest = {};
    private boolean unread;
    private long steps;
    private double learningRate;

    /** An optimizer whose every step follows the gradient of one batch. */
    public Optimizer(OptimizerSettings settings, Objective objective, Inputs inputs, NetworkBackend backend) {
        this(settings, backend, false);
        compile(objective, inputs);
    }

    /**
     * An optimizer for one objective in several {@link SizedGraphs sizes}, which are still to be {@link #compile compiled}.
     *
     * @param accumulates whether it can also {@link #accumulate}
     */
    public Optimizer(OptimizerSettings settings, NetworkBackend backend, boolean accumulates) {
        this.settings = settings;
        this.backend = backend;
        this.accumulates = accumulates;
    }

    /** Compiles the objective in one more size, with the same variables and metrics. The first is {@link #select selected}. */
    public Compiled compile(Objective objective, Inputs inputs) {
        List<Variable> variables = objective.variables();
        Routine accumulation = null;
        List<Node> gradients = Gradients.of(objective.loss(), variables);
        Map<String, Node> metrics = new TreeMap<>(objective.metrics());
        Node loss = objective.loss();
        List<Update> updates = new ArrayList<>(objective.assignments());
        if (accumulates) {
            Sums sums = new Sums("optimizer/sums/" + variables.getFirst().name());
            gradients = gradients.stream().map(sums::totalWith).toList();
            loss = sums.totalWith(loss);
            metrics.replaceAll((_, part) -> sums.totalWith(part));
            accumulation = inputs.compile(backend, new Graph(List.of(), sums.additions()));
            updates.addAll(sums.resets());
        }
        Node scale = Node.scalar(1);
        if (settings.maxGradientNorm() > 0) {
            Node norm = gradients.stream()
                    .map(Node::sumOfSquares)
                    .reduce(Node::plus)
                    .orElseThrow()
                    .sqrt();
            scale = limitInput.dividedBy(norm.plus(1e-6)).min(1);
            metrics.put("train/gradient_norm", norm);
        }
        for (int i = 0; i < variables.size(); i++) {
            updates.add(rule(new Update.Descent(variables.get(i), gradients.get(i), scale, rateInput), epsilonInput));
        }
        List<Node> watched =
                Stream.concat(Stream.of(loss), metrics.values().stream()).toList();
        List<Node> outputs = Stream.concat(watched.stream(), objective.outputs().stream())
                .distinct()
                .toList();
        Routine routine = inputs.compile(backend, new Graph(outputs, updates));
        routine.bind(rateInput, rate);
        routine.bind(limitInput, normLimit);
        routine.bind(epsilonInput, epsilon);
        Compiled compiled = new Compiled(routine, accumulation, variables, List.copyOf(metrics.keySet()), watched);
        if (selected == null) {
            selected = compiled;
            latest = new float[watched.size()];
        }
        return compiled;
    }

    /** Makes the next steps run this size. */
    @SuppressWarnings("ReferenceEquality") // Each is compiled once.
    public void select(Compiled compiled) {
        if (compiled != selected) {
            latest();
            selected = compiled;
        }
    }

    /** An optimizer that can also {@link #accumulate}, for data that does not fit one batch of a fixed size. */
    public static Optimizer accumulating(
            OptimizerSettings settings, Objective objective, Inputs inputs, NetworkBackend backend) {
        Optimizer optimizer = new Optimizer(settings, backend, true);
        optimizer.compile(objective, inputs);
        return optimizer;
    }

    /** Keeps the gradient, loss and metrics of the present batch, for the next step to add to those of its own. */
    public void accumulate() {
        Routine accumulation = selected().accumulation;
        if (accumulation == null) {
            throw new IllegalStateException("Only an optimizer made by Optimizer.accumulating can accumulate");
        }
        accumulation.run();
    }

    /**
     * Takes one step on the present batch.
     *
     * @param time where the learning rate's schedule stands: in reinforcement learning, the agent steps so far
     * @throws DivergenceException at most 32 steps after the loss stopped being finite
     */
    public void step(long time) {
        step(time, 1);
    }

    /**
     * Likewise for a batch whose errors are {@code spread} times as large as usual. Above 1 its gradient may be that much
     * longer before it is clipped, so that a rare event keeps its weight.
     */
    public void step(long time, double spread) {
        step(time, spread, 1);
    }

    /** Likewise with the learning rate multiplied by {@code factor}. */
    public void step(long time, double spread, double factor) {
        normLimit.floats()[0] = (float) (settings.maxGradientNorm() * Math.max(1, spread));
        if (steps++ % STEPS_BETWEEN_CHECKS == 0) {
            requireFinite();
        }
        learningRate = factor * settings.learningRate().at(time);
        double stepSize = learningRate;
        if (settings.method() == OptimizerSettings.Method.ADAM) {
            double correction = Math.sqrt(1 - StrictMath.pow(settings.decay(), (double) steps));
            stepSize *= correction / (1 - StrictMath.pow(settings.momentum(), (double) steps));
            epsilon.floats()[0] = (float) (settings.epsilon() * correction);
        }
        rate.floats()[0] = (float) stepSize;
        selected().routine.run();
        unread = true;
    }

    /**
     * Says that the same errors now give gradients {@code factor} times as large, as when their unit has changed. Otherwise
     * the moments of the old unit would hold back, or magnify, the next thousands of steps.
     */
    public void rescale(double factor) {
        List<Variable> known = backend.variables();
        for (Variable variable : selected().weights) {
            Map.of("velocity", factor, "mean", factor, "mean_square", factor * factor)
                    .forEach((kind, by) -> {
                        Variable moment = slot(kind, variable);
                        if (known.contains(moment)) {
                            Tensor value = backend.read(moment);
                            for (int i = 0; i < value.floats().length; i++) {
                                value.floats()[i] *= by.floatValue();
                            }
                            backend.write(moment, value);
                        }
                    });
        }
    }

    /** The number of steps taken. */
    public long steps() {
        return steps;
    }

    /** The loss that the latest step started from; 0 before the first. */
    public float loss() {
        return latest()[0];
    }

    /** The latest value of one of the objective's metrics. */
    public float metric(String tag) {
        return latest()[selected().tags.indexOf(tag) + 1];
    }

    /** The latest value of a node that the objective is {@link Objective#returning}. The next step overwrites it. */
    public Tensor result(Node output) {
        return selected().routine.result(output);
    }

    /** Throws {@link DivergenceException} unless the latest loss is finite. Call it from {@link dev.bellman.api.agent.Learner#publish}. */
    public void requireFinite() {
        DivergenceException.requireFinite("the loss", loss());
    }

    /** A new map of the objective's metrics at the latest step, its learning rate, and the gradient's norm if it is clipped; empty before the first. */
    public Map<String, Double> metrics() {
        Map<String, Double> metrics = new TreeMap<>();
        if (steps > 0) {
            metrics.put("train/learning_rate", learningRate);
            List<String> tags = selected().tags;
            for (int i = 0; i < tags.size(); i++) {
                metrics.put(tags.get(i), (double) latest()[i + 1]);
            }
        }
        return metrics;
    }

    @Override
    public void sync(State state) {
        steps = state.sync("steps", steps);
        learningRate = state.sync("learning_rate", learningRate);
        state.sync("metrics", latest());
    }

    private Compiled selected() {
        return Objects.requireNonNull(selected, "No objective has been compiled");
    }

    private float[] latest() {
        for (int i = 0; unread && i < latest.length; i++) {
            latest[i] = selected().routine.result(selected().watched.get(i)).floats()[0];
        }
        unread = false;
        return latest;
    }

    private Update rule(Update.Descent descent, Node adamEpsilon) {
        Variable mean = slot("mean", descent.weights());
        Variable meanSquare = slot("mean_square", descent.weights());
        return switch (settings.method()) {
            case SGD -> new Update.Momentum(descent, slot("velocity", descent.weights()), (float) settings.momentum());
            case RMSPROP -> rmsProp(descent, meanSquare, Optional.empty());
            case CENTERED_RMSPROP -> rmsProp(descent, meanSquare, Optional.of(mean));
            case ADAM -> new Update.Adam(descent, mean, meanSquare, settings.momentum(), settings.decay(), adamEpsilon);
        };
    }

    private Update rmsProp(Update.Descent descent, Variable meanSquare, Optional<Variable> mean) {
        return new Update.RmsProp(
                descent, meanSquare, mean, settings.decay(), (float) settings.epsilon(), settings.epsilonInsideRoot());
    }

    private static Variable slot(String kind, Variable weights) {
        return new Variable("optimizer/" + kind + "/" + weights.name(), weights.shape());
    }
}
