package dev.bellman.nn;

import dev.bellman.api.Rng;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Parameters;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;

/**
 * A gated recurrent unit (Cho et al., 2014), with the reset gate applied after the state's product, as in PyTorch. The input's
 * share of each gate is computed for all steps at once.
 */
final class Gru {
    /** With a bias b in its update gate, a unit remembers for about 1 + exp(b) steps. */
    private static final double LEAST_LOG_STEPS = -2;

    private static final double MOST_LOG_STEPS = 6;

    private final Parameters parameters;
    private final int width;
    private final int sequences;
    private final Node reset;
    private final Node update;
    private final Node candidate;

    /** For {@code inputs} that hold so many sequences, one after another. */
    Gru(Parameters parameters, Node inputs, int width, int sequences) {
        this.parameters = parameters;
        this.width = width;
        this.sequences = sequences;
        reset = ofInputs("reset", inputs, Layers.uniform());
        update = ofInputs("update", inputs, new Layers(Layers.uniform().weights(), _ -> Gru::timeScales));
        candidate = ofInputs("candidate", inputs, Layers.uniform());
    }

    /** The state {@code [sequences, width]} after step {@code t}, from the one before it. */
    Node step(int t, Node state) {
        Node r = at(t, reset).plus(ofState("reset", state)).sigmoid();
        Node z = at(t, update).plus(ofState("update", state)).sigmoid();
        Node n = at(t, candidate).plus(r.times(ofState("candidate", state))).tanh();
        return n.plus(z.times(state.minus(n)));
    }

    private Node at(int t, Node steps) {
        return steps.dim(1) == width ? steps : steps.slice(t * width, (t + 1) * width);
    }

    private Node ofInputs(String gate, Node inputs, Layers layers) {
        return layers.dense(parameters.child(gate).child("input"), inputs, width, Activation.IDENTITY)
                .reshape(sequences, inputs.dim(0) / sequences * width);
    }

    private Node ofState(String gate, Node state) {
        return Layers.uniform().dense(parameters.child(gate).child("state"), state, width, Activation.IDENTITY);
    }

    /**
     * Biases of the update gate with which the units first remember for one step up to some hundreds (after Tallec and Ollivier, 2018).
     * With biases near 0, every unit would lose half of its state at each step, and no gradient would reach a distant cue.
     */
    private static Tensor timeScales(Shape shape, Rng random) {
        float[] biases = new float[shape.size()];
        for (int i = 0; i < biases.length; i++) {
            biases[i] = (float) random.nextDouble(LEAST_LOG_STEPS, MOST_LOG_STEPS);
        }
        return Tensor.ofFloats(shape, biases);
    }
}
