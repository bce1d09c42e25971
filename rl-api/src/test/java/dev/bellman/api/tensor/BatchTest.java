package dev.bellman.api.tensor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class BatchTest {
    private final Batch batch = Batch.of(3)
            .with("pairs", Tensor.ofInts(Shape.of(3, 2), 1, 2, 3, 4, 5, 6))
            .with("flags", new boolean[] {true, false, true})
            .with("doubles", new double[] {0.1, 0.2, 0.3})
            .with("absent", (Tensor) null);

    @Test
    void movesTheColumnsThatBothHave() {
        Batch target = batch.select(name -> !name.equals("doubles")).resized(2).withFloats("own");
        target.floats("own")[1] = 7;
        target.gather(batch, new int[] {1, 2});
        assertThat(target.tensor("pairs").ints()).containsExactly(3, 4, 5, 6);
        assertThat(target.flags("flags")).containsExactly(false, true);
        target.setRows(0, batch, 0, 1);
        assertThat(target.tensor("pairs").ints()).containsExactly(1, 2, 5, 6);
        assertThat(target.floats("own")).containsExactly(0, 7);
    }

    @Test
    void growsWithZeros() {
        assertThat(batch.resized(4).doubles("doubles")).containsExactly(0.1, 0.2, 0.3, 0);
    }

    @Test
    void namesWhatIsMissingOrDoesNotFit() {
        assertThat(batch.find("absent")).isNull();
        assertThatThrownBy(() -> batch.tensor("absent"))
                .hasMessage("There is no column absent among [pairs, flags, doubles]");
        assertThatThrownBy(() -> batch.with("short", new double[2])).hasMessage("The column short has 2 rows, not 3");
    }
}
