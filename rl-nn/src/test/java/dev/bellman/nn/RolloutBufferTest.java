package dev.bellman.nn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.Rng;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RolloutBufferTest {
    private static final int COPIES = 2;
    private static final int ROWS = 14;

    /** Seven steps of two copies do not divide into sequences of three, so some sequences span both copies and one is short. */
    @Test
    void shuffledSequencesHoldEachStepOnceAndCarryStateOnlyWithinAnEpisode() {
        Batch steps = RolloutBuffer.estimates(ROWS)
                .withFloats(Columns.REWARDS)
                .with(RolloutBuffer.STATES, Tensor.zeros(DataType.FLOAT, Shape.of(ROWS, 1)));
        boolean[] ends = steps.flags(RolloutBuffer.ENDS);
        IntStream.of(2, 12, 13).forEach(row -> ends[row] = true);
        RolloutBuffer buffer = new RolloutBuffer(steps, ROWS, 3);
        buffer.add(0, ROWS, steps);
        buffer.estimate(new AdvantageEstimator(1, 1, COPIES));
        buffer.shuffle(new Rng(1));
        Batch minibatch = buffer.newMinibatch(5);
        List<List<Integer>> runs = new ArrayList<>();

        for (int from = 0; from < ROWS; from += minibatch.rows()) {
            int count = buffer.fill(minibatch, from, ROWS);
            for (int i = 0; i < count; i++) {
                if (i % 3 == 0 || minibatch.floats("continues")[i] == 0) {
                    runs.add(new ArrayList<>());
                }
                runs.getLast().add(buffer.filledRows()[i]);
            }
        }

        List<List<Integer>> inOrder = List.of(
                List.of(0, 2),
                List.of(4),
                List.of(6, 8, 10),
                List.of(12),
                List.of(1, 3),
                List.of(5, 7, 9),
                List.of(11, 13));
        assertThat(minibatch.rows()).isEqualTo(6);
        assertThat(runs).containsExactlyInAnyOrderElementsOf(inOrder).isNotEqualTo(inOrder);
    }
}
