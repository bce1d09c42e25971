package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** What every {@link NetworkBackend} must do. A backend's test extends this class and implements {@link #create}. */
public abstract class BackendContract {
    private static final Shape PAIR = Shape.of(2);
    private static final Variable A = new Variable("a", PAIR);
    private static final Variable B = new Variable("net/b", PAIR);

    private final Node input = Node.input("x", 2);

    /** A new backend with an empty store. The contract closes it. */
    protected abstract NetworkBackend create();

    @TestFactory
    Stream<DynamicTest> agreesWithTheReference() {
        return GraphCases.all().entrySet().stream()
                .map(entry -> DynamicTest.dynamicTest(
                        entry.getKey(),
                        () -> with(backend -> {
                            Sample sample = new Sample();
                            sample.compare(backend, entry.getValue().apply(sample));
                        })));
    }

    @Test
    void variablesStartAtZeroAndAreListedByName() {
        with(backend -> {
            Variable compiled = new Variable("compiled", Shape.of(3, 1));
            backend.write(B, pair(1, 2));
            backend.compile(Graph.of(compiled.read().negate()));
            assertThat(backend.read(A).floats()).containsExactly(0, 0);
            assertThat(backend.variables()).containsExactly(A, compiled, B);
            assertThat(backend.device()).isNotBlank();
        });
    }

    @Test
    void readAndWriteCopy() {
        with(backend -> {
            Tensor value = pair(1, 2);
            backend.write(A, value);
            value.floats()[0] = 9;
            backend.read(A).floats()[1] = 9;
            assertThat(backend.read(A).floats()).containsExactly(1, 2);
        });
    }

    @Test
    void oneNameHasOneShape() {
        with(backend -> {
            Variable other = new Variable(A.name(), Shape.of(1, 2));
            backend.write(A, pair(1, 2));
            assertThatIllegalArgumentException().isThrownBy(() -> backend.read(other));
            assertThatIllegalArgumentException().isThrownBy(() -> backend.compile(Graph.of(other.read())));
            assertThatIllegalArgumentException().isThrownBy(() -> backend.write(A, Tensor.scalar(1)));
        });
    }

    @Test
    void readsSeeOldValuesAndWritesCommitTogether() {
        with(backend -> {
            Node old = A.read();
            Routine swap = backend.compile(
                    new Graph(List.of(old), List.of(new Update.Assign(A, B.read()), new Update.Assign(B, A.read()))));
            backend.write(A, pair(1, 2));
            backend.write(B, pair(3, 4));
            swap.run();
            assertThat(swap.result(old).floats()).containsExactly(1, 2);
            assertThat(backend.read(A).floats()).containsExactly(3, 4);
            assertThat(backend.read(B).floats()).containsExactly(1, 2);
        });
    }

    @Test
    void anOptimizerStepLeavesOldWeightsForTheOtherUpdates() {
        with(backend -> {
            backend.write(A, pair(1, 2));
            backend.write(B, pair(4, 8));
            backend.compile(new Graph(List.of(), List.of(descend(A, B.read()), descend(B, A.read()))))
                    .run();
            assertThat(backend.read(A).floats()).containsExactly(-1, -2);
            assertThat(backend.read(B).floats()).containsExactly(3.5f, 7);
        });
    }

    @Test
    void routinesShareVariablesAndTakeEffectInOrder() {
        with(backend -> {
            Node product = Node.constant(Tensor.ofFloats(Shape.of(1, 2), 1, 10))
                    .matMul(B.read().reshape(2, 1));
            Routine act = backend.compile(Graph.of(product));
            Routine add = backend.compile(assign(A, A.read().plus(1)));
            Routine copy = backend.compile(assign(B, A.read()));
            for (int round = 1; round <= 3; round++) {
                add.run();
                copy.run();
                add.run();
                act.run();
                assertThat(act.result(product).floats()).containsExactly(11 * (2 * round - 1));
            }
            backend.write(B, pair(2, 3));
            act.run();
            assertThat(act.result(product).floats()).containsExactly(32);
            assertThat(backend.read(A).floats()).containsExactly(6, 6);
        });
    }

    /** As when a batch of a new size first comes. The routines train different variables, in different orders. */
    @Test
    void routinesCompiledLaterShareWeightsAndMoments() {
        ReferenceBackend reference = new ReferenceBackend();
        with(backend -> {
            for (NetworkBackend each : List.of(reference, backend)) {
                each.write(A, pair(1, 2));
                each.write(B, pair(4, -8));
                List<Routine> routines = new ArrayList<>();
                for (List<Variable> trained :
                        List.of(List.of(A), List.of(A, B), List.of(A, B), List.of(B), List.of(B, A))) {
                    routines.add(each.compile(adam(trained, routines.size() + 1)));
                    routines.forEach(Routine::run);
                }
            }
            assertThat(backend.variables()).hasSize(6).isEqualTo(reference.variables());
            for (Variable variable : reference.variables()) {
                assertThat(backend.read(variable).floats())
                        .containsExactly(reference.read(variable).floats(), within(1e-4f));
            }
        });
    }

    @Test
    void aResultOutlastsOtherCalls() {
        with(backend -> {
            Node old = A.read();
            Node doubled = old.times(2);
            Routine routine = backend.compile(Graph.of(old, doubled));
            backend.write(A, pair(1, 2));
            routine.run();
            backend.compile(assign(A, A.read().times(5).plus(1))).run();
            backend.write(A, pair(7, 7));
            assertThat(routine.result(old).floats()).containsExactly(1, 2);
            assertThat(routine.result(doubled).floats()).containsExactly(2, 4);
        });
    }

    @Test
    void inputsMayBeRefilledAsSoonAsARunReturns() {
        with(backend -> {
            Routine add = backend.compile(assign(A, A.read().times(2).plus(input)));
            Tensor value = pair(0, 1);
            add.bind(input, value);
            for (int i = 1; i <= 5; i++) {
                value.floats()[0] = i;
                add.run();
            }
            assertThat(value.floats()).containsExactly(5, 1);
            value.floats()[0] = 100;
            assertThat(backend.read(A).floats()).containsExactly(57, 31);
        });
    }

    @Test
    void bindingAgainReplacesTheTensor() {
        with(backend -> {
            Node negated = input.negate();
            Routine routine = backend.compile(Graph.of(negated));
            Tensor first = pair(1, 2);
            routine.bind(input, first);
            routine.run();
            routine.bind(input, pair(3, 4));
            routine.run();
            assertThat(routine.result(negated).floats()).containsExactly(-3, -4);
            assertThat(first.floats()).containsExactly(1, 2);
        });
    }

    @Test
    void inputsAreKnownByNodeRatherThanByName() {
        with(backend -> {
            Node namesake = Node.input("x", 2);
            Node difference = input.minus(namesake);
            Routine routine = backend.compile(Graph.of(difference));
            routine.bind(input, pair(5, 7));
            routine.bind(namesake, pair(1, 2));
            routine.bind(Node.input("x", 2), pair(9, 9));
            routine.run();
            assertThat(routine.result(difference).floats()).containsExactly(4, 5);
        });
    }

    @Test
    void anUnboundInputIsRefusedAndChangesNothing() {
        with(backend -> {
            Routine routine = backend.compile(assign(A, input.plus(1)));
            assertThatIllegalStateException().isThrownBy(routine::run);
            assertThat(backend.read(A).floats()).containsExactly(0, 0);
        });
    }

    @Test
    void aTensorOfAnotherTypeOrShapeIsRefused() {
        with(backend -> {
            Routine routine = backend.compile(Graph.of(input.negate()));
            assertThatIllegalArgumentException().isThrownBy(() -> routine.bind(input, Tensor.ofInts(PAIR, 1, 2)));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> routine.bind(input, Tensor.ofFloats(Shape.of(2, 1), 1, 2)));
        });
    }

    @Test
    void anyNodeMayBeAnOutputOrAssignedAndMoreThanOnce() {
        with(backend -> {
            Node sum = input.plus(1);
            Node same = sum.stopGradient();
            Variable kept = new Variable("kept", PAIR);
            Routine routine = backend.compile(new Graph(
                    List.of(sum, input, sum, same),
                    List.of(
                            new Update.Assign(A, sum),
                            new Update.Assign(B, sum),
                            new Update.Assign(kept, kept.read()))));
            Tensor value = pair(1, 2);
            backend.write(kept, pair(8, 9));
            routine.bind(input, value);
            routine.run();
            value.floats()[0] = 100;
            assertThat(routine.result(input).floats()).containsExactly(1, 2);
            assertThat(List.of(routine.result(sum), routine.result(same), backend.read(A), backend.read(B)))
                    .allSatisfy(tensor -> assertThat(tensor.floats()).containsExactly(2, 3));
            assertThat(backend.read(kept).floats()).containsExactly(8, 9);
        });
    }

    @Test
    void backendsShareNothing() {
        with(first -> with(second -> {
            first.write(A, pair(1, 2));
            assertThat(second.read(A).floats()).containsExactly(0, 0);
        }));
    }

    private void with(Consumer<NetworkBackend> check) {
        try (NetworkBackend backend = create()) {
            check.accept(backend);
        }
    }

    private static Update descend(Variable weights, Node gradient) {
        return new Update.Momentum(
                new Update.Descent(weights, gradient, Node.scalar(1), Node.scalar(0.5)),
                new Variable(weights.name() + "/velocity", PAIR),
                0);
    }

    private static Graph adam(List<Variable> trained, int rows) {
        Node gradient = A.read().minus(B.read()).repeatRows(rows).sum(0).times(0.1);
        Node scale = Node.scalar(1);
        Node rate = Node.scalar(0.1);
        return new Graph(
                List.of(),
                trained.stream()
                        .<Update>map(weights -> new Update.Adam(
                                new Update.Descent(weights, gradient.plus(weights.read()), scale, rate),
                                new Variable(weights.name() + "/mean", PAIR),
                                new Variable(weights.name() + "/square", PAIR),
                                0.9,
                                0.99,
                                rate))
                        .toList());
    }

    private static Graph assign(Variable variable, Node value) {
        return new Graph(List.of(), List.of(new Update.Assign(variable, value)));
    }

    private static Tensor pair(float first, float second) {
        return Tensor.ofFloats(PAIR, first, second);
    }
}
