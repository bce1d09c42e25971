package dev.bellman.nn;

import dev.bellman.api.DivergenceException;
import dev.bellman.api.Rng;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Node;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** The softmax of logits over the legal actions. Of action values, only the mode has a meaning. */
public final class Categorical implements Distribution {
    /** Legal scores are held within this in an export, and so above the score that {@link Node#masked} gives the others. */
    private static final double MOST_SCORE = 1e29;

    private final PolicyHead head;
    private final Node scores;
    private final @Nullable Node maskInput;
    private final Node logs;
    private final Tensor loaded;
    /** For each row, as of its last draw. */
    private final double[][] probabilities;

    Categorical(PolicyHead head, @Nullable Node masks) {
        this.head = head;
        scores = head.outputs().getFirst();
        maskInput = masks;
        logs = (masks == null ? scores : scores.masked(masks)).logSoftmax();
        loaded = Tensor.zeros(DataType.FLOAT, scores.shape());
        probabilities = new double[scores.dim(0)][scores.dim(1)];
    }

    @Override
    public Node logProbability(Node actions) {
        return logs.pick(actions);
    }

    @Override
    public Node entropy() {
        return PolicyLearning.categoricalEntropy(logs);
    }

    @Override
    public Optional<Node> logBarrier() {
        return Optional.of(PolicyLearning.logBarrier(logs));
    }

    @Override
    public Optional<Node> excess() {
        return Optional.empty();
    }

    @Override
    public SequencedMap<String, Node> exported() {
        // No comparison holds for NaN, so it counts as the lowest score.
        Node numbers = scores.greater(-MOST_SCORE).select(scores.min(MOST_SCORE), scores.filled(-MOST_SCORE));
        Node legal = maskInput == null ? numbers : numbers.masked(maskInput);
        SequencedMap<String, Node> outputs = new LinkedHashMap<>(Map.of("action", legal.argMax()));
        if (head instanceof PolicyHead.Values) {
            outputs.put("values", legal);
        } else {
            outputs.put("probabilities", legal.softmax());
        }
        return outputs;
    }

    @Override
    public void load(Routine routine) {
        loaded.set(routine.result(scores));
        for (float score : loaded.floats()) {
            DivergenceException.requireFinite("the policy's output", score);
        }
    }

    @Override
    public void sample(int row, @Nullable Tensor masks, Rng random, Tensor actions) {
        Choices.softmax(loaded, masks, row, probabilities[row]);
        actions.ints()[row] = Choices.sample(probabilities[row], random.nextDouble());
    }

    @Override
    public void mode(int row, @Nullable Tensor masks, Tensor actions) {
        actions.ints()[row] = Choices.best(loaded, masks, row);
    }

    @Override
    public void uniform(int row, @Nullable Tensor masks, Rng random, Tensor actions) {
        actions.ints()[row] = Choices.uniform(probabilities[row].length, masks, row, random);
    }

    @Override
    public float logProbability(int row, Tensor actions) {
        return (float) StrictMath.log(probabilities[row][actions.ints()[row]]);
    }

    /** The loaded logits or values, {@code [batch, actions]}. */
    public Tensor scores() {
        return loaded;
    }

    /** How likely each action is in one row: to be drawn if {@code sampled}, and otherwise to be the mode. */
    public double[] probabilities(int row, @Nullable Tensor masks, boolean sampled) {
        double[] chances = new double[probabilities[row].length];
        if (sampled) {
            Choices.softmax(loaded, masks, row, chances);
        } else {
            chances[Choices.best(loaded, masks, row)] = 1;
        }
        return chances;
    }
}
