package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.graph.Op;
import dev.bellman.api.graph.Update;
import dev.bellman.api.graph.Variable;
import dev.bellman.api.tensor.Tensor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each check of the contract fails on a backend that has the fault which the check is there for. */
class BackendContractTest {
    private enum Fault {
        UNSORTED_VARIABLES,
        READ_SHARES_ITS_TENSOR,
        SHAPES_NOT_CHECKED,
        WRITES_ONE_BY_ONE,
        VARIABLES_FROZEN_AT_FIRST_RUN,
        RESULT_IS_THE_VARIABLE,
        INPUT_COPIED_WHEN_BOUND,
        FIRST_BINDING_KEPT,
        INPUTS_BY_NAME,
        UNBOUND_INPUT_IS_ZERO,
        RESULT_IS_THE_INPUT,
        SHARED_STORE,
        LAST_ELEMENT_OFF,
        NAN_BECOMES_ZERO,
        FIRST_RUN_THREE_TIMES
    }

    static Stream<Arguments> faults() {
        return Stream.of(
                caught(Fault.UNSORTED_VARIABLES, BackendContract::variablesStartAtZeroAndAreListedByName),
                caught(Fault.READ_SHARES_ITS_TENSOR, BackendContract::readAndWriteCopy),
                caught(Fault.SHAPES_NOT_CHECKED, BackendContract::oneNameHasOneShape),
                caught(Fault.SHAPES_NOT_CHECKED, BackendContract::aTensorOfAnotherTypeOrShapeIsRefused),
                caught(Fault.WRITES_ONE_BY_ONE, BackendContract::readsSeeOldValuesAndWritesCommitTogether),
                caught(Fault.WRITES_ONE_BY_ONE, BackendContract::anOptimizerStepLeavesOldWeightsForTheOtherUpdates),
                caught(
                        Fault.VARIABLES_FROZEN_AT_FIRST_RUN,
                        BackendContract::routinesShareVariablesAndTakeEffectInOrder),
                caught(Fault.RESULT_IS_THE_VARIABLE, BackendContract::aResultOutlastsOtherCalls),
                caught(Fault.INPUT_COPIED_WHEN_BOUND, BackendContract::inputsMayBeRefilledAsSoonAsARunReturns),
                caught(Fault.FIRST_BINDING_KEPT, BackendContract::bindingAgainReplacesTheTensor),
                caught(Fault.INPUTS_BY_NAME, BackendContract::inputsAreKnownByNodeRatherThanByName),
                caught(Fault.UNBOUND_INPUT_IS_ZERO, BackendContract::anUnboundInputIsRefusedAndChangesNothing),
                caught(Fault.RESULT_IS_THE_INPUT, BackendContract::anyNodeMayBeAnOutputOrAssignedAndMoreThanOnce),
                caught(Fault.SHARED_STORE, BackendContract::backendsShareNothing),
                caught(Fault.LAST_ELEMENT_OFF, graphCase("EXP")),
                caught(Fault.NAN_BECOMES_ZERO, graphCase("MIN and MAX pass NaN on")),
                caught(Fault.FIRST_RUN_THREE_TIMES, graphCase("Adam")));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void catches(Fault fault, ThrowingConsumer<BackendContract> check) throws Throwable {
        check.accept(contract(null));
        assertThatThrownBy(() -> check.accept(contract(fault))).isInstanceOf(AssertionError.class);
    }

    @Test
    void everyOperationAndUpdateHasACase() {
        Set<Class<?>> covered = GraphCases.all().values().stream()
                .map(graphCase -> graphCase.apply(new Sample()))
                .flatMap(graph -> Stream.concat(graph.nodes().stream().map(Node::op), graph.updates().stream()))
                .collect(Collectors.mapping(Object::getClass, Collectors.toSet()));
        assertThat(Stream.of(Op.class, Op.Coarse.class, Update.class)
                        .flatMap(type -> Stream.of(type.getPermittedSubclasses())))
                .allMatch(type -> type.isInterface() || covered.contains(type));
    }

    private static Arguments caught(Fault fault, ThrowingConsumer<BackendContract> check) {
        return argumentSet(fault.name(), fault, check);
    }

    private static ThrowingConsumer<BackendContract> graphCase(String name) {
        return contract -> contract.agreesWithTheReference()
                .filter(test -> test.getDisplayName().equals(name))
                .map(DynamicTest::getExecutable)
                .findFirst()
                .orElseThrow()
                .execute();
    }

    private static BackendContract contract(@Nullable Fault fault) {
        ReferenceBackend shared = new ReferenceBackend();
        return new BackendContract() {
            @Override
            protected NetworkBackend create() {
                return new Faulty(
                        fault, fault == Fault.SHARED_STORE ? shared : new ReferenceBackend(), new HashMap<>());
            }
        };
    }

    private record Faulty(@Nullable Fault fault, ReferenceBackend sound, Map<Variable, Tensor> handedOut)
            implements NetworkBackend {
        @Override
        public Routine compile(Graph graph) {
            graph.variables().forEach(sound::values);
            return new FaultyRoutine(fault, sound, graph);
        }

        @Override
        public Tensor read(Variable variable) {
            return fault == Fault.READ_SHARES_ITS_TENSOR
                    ? handedOut.computeIfAbsent(variable, sound::read)
                    : sound.read(variable);
        }

        @Override
        public void write(Variable variable, Tensor value) {
            if (fault != Fault.SHAPES_NOT_CHECKED || value.shape().equals(variable.shape())) {
                sound.write(variable, value);
            }
        }

        @Override
        public List<Variable> variables() {
            return fault == Fault.UNSORTED_VARIABLES ? sound.variables().reversed() : sound.variables();
        }

        @Override
        public String device() {
            return "faulty";
        }

        @Override
        public void close() {}
    }

    private static final class FaultyRoutine implements Routine {
        private final @Nullable Fault fault;
        private final ReferenceBackend sound;
        private final Graph graph;
        private final List<Routine> parts;
        private final Map<Node, Tensor> bound = new HashMap<>();
        private int runs;

        FaultyRoutine(@Nullable Fault fault, ReferenceBackend sound, Graph graph) {
            this.fault = fault;
            this.sound = sound;
            this.graph = graph;
            Stream<Graph> graphs = fault == Fault.WRITES_ONE_BY_ONE
                    ? graph.updates().stream().map(update -> new Graph(graph.outputs(), List.of(update)))
                    : Stream.of(graph);
            parts = graphs.map(sound::compile).toList();
            if (fault == Fault.UNBOUND_INPUT_IS_ZERO) {
                graph.nodes().forEach(node -> bind(node, Tensor.zeros(node.type(), node.shape())));
            }
        }

        @Override
        public void bind(Node input, Tensor tensor) {
            boolean again = bound.put(input, tensor) != null;
            if (fault == Fault.SHAPES_NOT_CHECKED || (fault == Fault.FIRST_BINDING_KEPT && again)) {
                return;
            }
            graph.nodes().stream()
                    .filter(node -> node == input
                            || (fault == Fault.INPUTS_BY_NAME && node.op().equals(input.op())))
                    .forEach(node -> parts.getFirst()
                            .bind(node, fault == Fault.INPUT_COPIED_WHEN_BOUND ? tensor.copy() : tensor));
        }

        @Override
        public void run() {
            int times = fault == Fault.FIRST_RUN_THREE_TIMES && runs == 0 ? 3 : 1;
            if (runs++ == 0
                    || fault != Fault.VARIABLES_FROZEN_AT_FIRST_RUN
                    || !graph.updates().isEmpty()) {
                IntStream.range(0, times).forEach(_ -> parts.forEach(Routine::run));
            }
        }

        @Override
        public Tensor result(Node output) {
            if (fault == Fault.RESULT_IS_THE_VARIABLE && output.op() instanceof Op.Read(Variable variable)) {
                return sound.read(variable);
            }
            if (fault == Fault.RESULT_IS_THE_INPUT && bound.containsKey(output)) {
                return bound.get(output);
            }
            Tensor result = parts.getFirst().result(output);
            float[] values = result.floats();
            if (fault == Fault.LAST_ELEMENT_OFF && values.length > 1000) {
                values[values.length - 1] += 1e-3f;
            }
            if (fault == Fault.NAN_BECOMES_ZERO && Float.isNaN(values[0])) {
                values[0] = 0;
            }
            return result;
        }
    }
}
