package dev.bellman.tools.export;

import dev.bellman.api.graph.Node;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Shape;
import dev.bellman.core.chain.Preprocessing;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The preprocessors that go inside an exported file: the end of the chain, as far back as graphs can state it. A file has
 * no memory, so for a history it takes the latest observations together, and preprocesses each of them anew.
 *
 * @param space of one observation that the file takes
 * @param skipped how many preprocessors at the start of the chain are left to the caller
 */
record ExportedPreprocessors(Space<Object> space, List<Preprocessor<Object, Object>> stages, int frames, int skipped) {
    static ExportedPreprocessors of(Space<?> observations, List<Preprocessor<Object, Object>> chain) {
        IntFunction<Space<Object>> before = stage -> stage == 0
                ? Preprocessing.none(observations).outputSpace()
                : chain.get(stage - 1).outputSpace();
        int first = chain.size();
        int frames = 1;
        for (; first > 0; first--) {
            Preprocessor<Object, Object> stage = chain.get(first - 1);
            if (stage.history() > 1 && frames == 1) {
                frames = stage.history();
            } else if (stage.asGraph(before.apply(first - 1).input("probe", 1)).isEmpty()) {
                break;
            }
        }
        return new ExportedPreprocessors(before.apply(first), chain.subList(first, chain.size()), frames, first);
    }

    Shape shape(int rows) {
        return (frames > 1 ? space.shape().prepend(frames) : space.shape()).prepend(rows);
    }

    /** What the algorithm sees of {@code input}. */
    Node preprocess(Node input) {
        int rows = input.dim(0);
        Node value = input.reshape(space.shape().prepend(rows * frames));
        for (Preprocessor<Object, Object> stage : stages) {
            value = stage.history() > 1
                    ? value.reshape(stage.outputSpace().shape().prepend(rows))
                    : stage.asGraph(value).orElseThrow();
        }
        return value;
    }
}
