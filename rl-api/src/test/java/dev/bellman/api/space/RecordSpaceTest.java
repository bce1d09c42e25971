package dev.bellman.api.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RecordSpaceTest {
    enum Zone {
        NORTH,
        SOUTH
    }

    record Parcel(
            double weight,
            Zone zone,
            boolean fragile,
            @Size(2) int[] size) {}

    record Clock(int hour, long tick) {}

    record Depot(
            Zone zone,
            Clock clock,
            @Size(max = 2) List<Parcel> waiting,
            @Size(max = 2) List<Float> prices,
            @Size({1, 2}) byte[] camera) {}

    record Load(
            @Range(min = 0, max = 1) float haste,
            @Pick("waiting") int parcel,
            Zone zone,
            @Range(min = 2, max = 4) int crew) {}

    record Named(Clock clock, String name) {}

    record Outer(Named inner) {}

    record Unbounded(List<Parcel> waiting) {}

    record Unsized(float[] forecast) {}

    record Nested(@Size(max = 2) List<Depot> depots) {}

    record Tree(float value, Tree left) {}

    record Open(int count) {}

    record Dose(
            @Range(min = 0.7, max = 1.1) double level,
            @Size(2) @Range(min = 0.7, max = 1.1) double[] levels) {}

    record Switches(
            @Size(2) boolean[] on,
            @Size(2) @Range(min = -1, max = 1) byte[] turns) {}

    record Narrow(@Range(min = 0, max = 200) byte crates) {}

    private static final Parcel PARCEL = new Parcel(1.5, Zone.SOUTH, true, new int[] {3, 4});
    private final RecordSpace<Depot> space = Space.of(Depot.class);

    @Test
    void keepsADoubleWithinBoundsThatNoFloatEquals() {
        RecordSpace<Dose> doses = Space.of(Dose.class);
        Tensor row = doses.batch(1);
        doses.write(new Dose(0.7, new double[] {0.7, 1.1}), row, 0);
        assertThat(doses.read(row, 0).level()).isEqualTo(0.7);
        assertThat(doses.read(row, 0).levels()).containsExactly(0.7, 1.1);
    }

    @Test
    void takesArraysOfBooleansAndOfSignedBytesAsActions() {
        ActionParts actions = new ActionParts(space, Space.of(Switches.class));
        assertThat(actions.flat()).contains(new Discrete(36));
        Tensor row = actions.space().batch(1);
        Space.of(Switches.class).write(new Switches(new boolean[] {false, true}, new byte[] {-1, 1}), row, 0);
        assertThat(row.floats()).containsExactly(0, 1, -1, 1);
    }

    @Test
    void refusesARangeThatItsTypeCannotHold() {
        assertThatThrownBy(() -> Space.of(Narrow.class))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("crates has a @Range that a byte cannot hold");
    }

    @Test
    void laysOutNumbersLengthsCategoriesImagesAndThenElements() {
        Tensor batch = space.batch(2);
        Arrays.fill(batch.floats(), 99);
        space.write(depot(PARCEL), batch, 1);
        assertThat(Arrays.copyOfRange(batch.floats(), batch.rowSize(), 2 * batch.rowSize()))
                .containsExactly(7, 8, 1, 1, 1, 255, 2, 1.5f, 3, 4, 1, 1, 0, 0, 0, 0, 0, 0.25f, 0);
        assertThat(space.read(batch, 1)).usingRecursiveComparison().isEqualTo(depot(PARCEL));
    }

    @Property
    void aSampleSurvivesTheRowAsARecordAndAsAMap(@ForAll long seed) {
        RecordSpace<Map<String, Object>> maps = Space.of(space.fields());
        Tensor first = space.batch(1);
        Tensor second = space.batch(1);
        space.write(space.sample(new Rng(seed)), first, 0);
        maps.write(maps.read(first, 0), second, 0);
        assertThat(second.floats()).isEqualTo(first.floats());
        assertThat((Object) maps).isEqualTo(space);
    }

    @Test
    void namesThePathOfAValueThatDoesNotFit() {
        assertRefused(depot(PARCEL, PARCEL, PARCEL), "waiting has 3 elements, and its @Size allows 2");
        assertRefused(depot(PARCEL, new Parcel(Double.NaN, Zone.NORTH, false, new int[2])), "waiting[1].weight is NaN");
        assertRefused(depot(new Parcel(1, null, false, new int[2])), "waiting[0].zone is null");
        assertRefused(depot(PARCEL, null), "waiting[1] is null");
        assertRefused(depot(new Parcel(1, Zone.NORTH, false, new int[3])), "waiting[0].size has 3 elements, not 2");
        RecordSpace<Map<String, Object>> maps = Space.of(List.of(Field.group("clock", Field.number("hour"))));
        assertThatThrownBy(() -> maps.write(Map.of("clock", Map.of("hour", "noon")), maps.batch(1), 0))
                .hasMessage("clock.hour has the wrong type, String");
    }

    @Test
    void namesThePathOfATypeThatCannotBeUsed() {
        assertThatThrownBy(() -> Space.of(Outer.class))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageStartingWith("The field inner.name has the type String");
        assertThatThrownBy(() -> Space.of(Unbounded.class)).hasMessageContainingAll("waiting", "@Size(max");
        assertThatThrownBy(() -> Space.of(Unsized.class)).hasMessageContainingAll("forecast", "@Size(24)");
        assertThatThrownBy(() -> Space.of(Nested.class)).hasMessageContaining("depots has a list or an image inside");
        assertThatThrownBy(() -> Space.of(Tree.class)).hasMessageContaining("cannot contain itself");
        assertThatThrownBy(() -> ActionSpace.of(Open.class))
                .hasMessageContaining("count is a whole number in an action, and needs @Range or @Pick");
        assertThatThrownBy(() -> new ActionParts(Space.of(Clock.class), ActionSpace.of(Load.class)))
                .hasMessageContaining("parcel picks from waiting, which is no list");
        assertThatThrownBy(() -> Space.of(List.of(Field.list("all", Integer.MAX_VALUE, Field.number("x")))))
                .hasMessageContaining("past its limit");
    }

    @Test
    void aPartAllowsTheValuesThatSomeLegalActionHas() {
        ActionParts parts = new ActionParts(space, ActionSpace.of(Load.class));
        Constrained<Load> legal = load -> load.parcel() == 1 && load.crew() == (load.zone() == Zone.NORTH ? 2 : 4);
        Tensor observations = space.batch(1);
        space.write(depot(PARCEL, PARCEL), observations, 0);
        Tensor actions = parts.space().batch(1);
        ActionSpace.of(Load.class).write(new Load(0, 1, Zone.SOUTH, 2), actions, 0);
        Tensor masks = Tensor.zeros(DataType.BYTE, Shape.of(1, parts.maskWidth()));
        IntStream.range(1, 4).forEach(part -> parts.writeMask(part, observations, actions, 0, legal, masks));
        assertThat(masks.bytes()).containsExactly(0, 1, 1, 1, 0, 0, 1);
        assertThat(parts.flat()).isEmpty();

        space.write(depot(PARCEL), observations, 0);
        assertThat(parts.sample(observations, 0, legal, new Rng(1))).isEmpty();
    }

    @Test
    void aHugeProductIsNeverEnumerated() {
        ActionParts parts = new ActionParts(
                space,
                ActionSpace.of(List.of(Field.whole("a", 0, 999), Field.whole("b", 0, 999), Field.whole("c", 0, 999))));
        AtomicInteger questions = new AtomicInteger();
        Constrained<Map<String, Object>> sparse = action -> (int) action.get("a") == 500 && (int) action.get("b") == 7;
        Constrained<Map<String, Object>> pruned = new Constrained<>() {
            @Override
            public boolean isLegal(Map<String, Object> action) {
                return mayBeLegal(action, 3);
            }

            @Override
            public boolean mayBeLegal(Map<String, Object> action, int fixed) {
                questions.incrementAndGet();
                return (int) action.get("a") == 500 && (fixed < 2 || (int) action.get("b") == 7);
            }
        };
        assertThat(parts.sample(space.batch(1), 0, pruned, new Rng(1))
                        .orElseThrow()
                        .toString())
                .startsWith("{a=500, b=7, ");
        assertThat(questions).hasValueLessThan(5000);
        assertThatThrownBy(() -> parts.sample(space.batch(1), 0, sparse, new Rng(1)))
                .hasMessageContaining("override mayBeLegal");
    }

    private void assertRefused(Depot depot, String message) {
        assertThatThrownBy(() -> space.write(depot, space.batch(1), 0))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage(message);
    }

    private static Depot depot(Parcel... parcels) {
        return new Depot(Zone.SOUTH, new Clock(7, 8), Arrays.asList(parcels), List.of(0.25f), new byte[] {-1, 2});
    }
}
