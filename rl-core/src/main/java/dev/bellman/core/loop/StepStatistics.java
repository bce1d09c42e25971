package dev.bellman.core.loop;

import dev.bellman.api.env.StepBatch;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.core.config.Spaces;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an evaluation's player saw and did, before any preprocessing. One thread adds to it. */
final class StepStatistics {
    /** Beyond this, observations are images or the like, in which constant elements are usual. */
    private static final int MOST_INPUTS = 1024;

    private static final int MOST_HISTOGRAMS = 24;

    private final Space<Object> observations;
    private final @Nullable Tensor observation;
    private final ElementRanges inputs;
    private final ElementRanges actions;
    private final Map<Space.Element, Histogram> histograms = new LinkedHashMap<>();

    @SuppressWarnings("unchecked") // It is given only the environment's own observations.
    StepStatistics(Spaces spaces) {
        observations = (Space<Object>) spaces.observations();
        List<Space.Element> seen = observations.type() == DataType.BYTE ? List.of() : observations.elements();
        inputs = new ElementRanges(observations, seen.size() > MOST_INPUTS ? List.of() : seen);
        observation = inputs.elements().isEmpty() ? null : observations.batch(1);
        actions = new ElementRanges(spaces.actions(), spaces.actions().elements());
        actions.elements().stream()
                .limit(MOST_HISTOGRAMS)
                .forEach(element -> histograms.put(element, covering(spaces.actions(), element)));
    }

    ElementRanges inputs() {
        return inputs;
    }

    ElementRanges actions() {
        return actions;
    }

    Map<Space.Element, Histogram> histograms() {
        return histograms;
    }

    void addObservation(StepBatch steps, int row) {
        if (observation != null) {
            observations.write(steps.observation(row), observation, 0);
            inputs.add(observation, 0);
        }
    }

    void addAction(StepBatch steps, int row) {
        Tensor taken = steps.actions();
        actions.add(taken, row);
        histograms.forEach((element, histogram) -> histogram.add(taken.get(row * taken.rowSize() + element.index())));
    }

    /** A histogram that also shows the actions that are never taken, where their range is known. */
    private static Histogram covering(Space<?> space, Space.Element element) {
        Histogram histogram = new Histogram(element.whole());
        int choices =
                space instanceof Discrete(int count) ? count : element.labels().size();
        if (choices > 0) {
            histogram.cover(0);
            histogram.cover(choices - 1);
        } else if (space instanceof Box box) {
            histogram.cover(box.low(element.index()));
            histogram.cover(box.high(element.index()));
        }
        return histogram;
    }
}
