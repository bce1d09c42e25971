package dev.bellman.nn;

import dev.bellman.api.agent.PartMasks;
import dev.bellman.api.agent.PolicyHead;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.backend.Routine;
import dev.bellman.api.graph.Graph;
import dev.bellman.api.graph.Node;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A policy that acts for all of a task's copies at once, whatever its head. */
public final class CompiledPolicy {
    /** A policy's head, and other nodes that the same pass computes, such as values. */
    public record Outputs(PolicyHead head, List<Node> others) {}

    /** Writes one row's action, or one part of it, from a distribution that is loaded. */
    @FunctionalInterface
    public interface Chooser {
        /** For a part of a record action, the masks and the actions are that part's alone. Any other action is part 0. */
        void choose(Distribution distribution, int row, int part, @Nullable Tensor masks, Tensor actions);
    }

    /** One part of a record action, with the buffers in which its distribution works. */
    private record Stage(
            ActionParts.Part part,
            Distribution distribution,
            @Nullable Tensor masks,
            Tensor actions) {}

    /** {@code whole} is the distribution of an action that has no parts. */
    private record Compiled(
            Routine routine, Outputs outputs, @Nullable Distribution whole, List<Stage> stages) {}

    private final int rows;
    private final SizedGraphs<Compiled> sizes;
    private final RecurrentState state;
    private Compiled latest;

    /** Compiles what {@code network} states for a batch of raw observations. */
    public CompiledPolicy(NetworkBackend backend, Task task, Function<Node, Outputs> network) {
        rows = task.copies();
        sizes = SizedGraphs.of(task.observations(), rows, (observations, inputs) -> {
            Outputs outputs = network.apply(observations);
            Routine routine = inputs.compile(
                    backend,
                    new Graph(
                            Stream.concat(outputs.head().outputs().stream(), outputs.others().stream())
                                    .toList(),
                            List.of()));
            return outputs.head().actionHead() instanceof PolicyHead.Composite composite
                    ? new Compiled(routine, outputs, null, stages(composite, task))
                    : new Compiled(
                            routine, outputs, Distribution.of(outputs.head().actionHead(), task.actions()), List.of());
        });
        latest = sizes.first();
        state = new RecurrentState(latest.outputs().head());
    }

    /** Runs the network, and lets {@code chooser} write the action of each row that is {@code playing}. Their {@link #state} moves on. */
    public void act(
            Tensor observations,
            @Nullable Tensor masks,
            Tensor actions,
            PartMasks partMasks,
            IntPredicate playing,
            Chooser chooser) {
        latest = sizes.load(observations);
        PolicyHead head = latest.outputs().head();
        if (head instanceof PolicyHead.Recurrent recurrent) {
            latest.routine().bind(recurrent.state(), Objects.requireNonNull(state.current()));
        }
        Distribution whole = latest.whole();
        if (whole == null) {
            actByParts(Objects.requireNonNull(masks), actions, partMasks, playing, chooser);
        } else {
            latest.routine().run();
            whole.load(latest.routine());
            for (int row = 0; row < rows; row++) {
                if (playing.test(row)) {
                    chooser.choose(whole, row, 0, masks, actions);
                }
            }
        }
        if (head instanceof PolicyHead.Recurrent recurrent) {
            state.advance(latest.routine().result(recurrent.nextState()), playing);
        }
    }

    /** What the policy remembers. Its owner resets a row when an episode ends. */
    public RecurrentState state() {
        return state;
    }

    /** The latest value of one of the {@link Outputs#others}. */
    public Tensor other(int index) {
        return latest.routine().result(latest.outputs().others().get(index));
    }

    /** The log-probability of the action that was last drawn for a row. */
    public float logProbability(int row, Tensor actions) {
        Distribution whole = latest.whole();
        float sum = whole == null ? 0 : whole.logProbability(row, actions);
        for (int i = 0; i < latest.stages().size(); i++) {
            Stage stage = latest.stages().get(i);
            sum += stage.distribution().logProbability(row, stage.actions());
        }
        return sum;
    }

    private void actByParts(Tensor masks, Tensor actions, PartMasks partMasks, IntPredicate playing, Chooser chooser) {
        PolicyHead.Composite head =
                (PolicyHead.Composite) latest.outputs().head().actionHead();
        for (int row = 0; row < rows; row++) {
            if (playing.test(row)) {
                Arrays.fill(actions.floats(), row * actions.rowSize(), (row + 1) * actions.rowSize(), 0);
            }
        }
        latest.routine().bind(head.actions(), actions);
        boolean stale = true;
        for (int index = 0; index < latest.stages().size(); index++) {
            Stage stage = latest.stages().get(index);
            if (stale) {
                latest.routine().run();
            }
            stage.distribution().load(latest.routine());
            Tensor own = stage.masks();
            for (int row = 0; row < rows; row++) {
                if (!playing.test(row)) {
                    continue;
                }
                if (own != null) {
                    partMasks.fill(row, index);
                    System.arraycopy(
                            masks.bytes(),
                            row * masks.rowSize() + stage.part().maskOffset(),
                            own.bytes(),
                            row * own.rowSize(),
                            own.rowSize());
                }
                chooser.choose(stage.distribution(), row, index, own, stage.actions());
                actions.floats()[row * actions.rowSize() + stage.part().column()] = (float)
                                stage.actions().get(row)
                        + (own == null ? 0 : stage.part().low());
            }
            stale = own != null && index < head.leading();
        }
    }

    private static List<Stage> stages(PolicyHead.Composite head, Task task) {
        ActionParts actions = task.parts().orElseThrow();
        CompositeDistribution composite = new CompositeDistribution(head, head.parts(), actions, null);
        return IntStream.range(0, actions.parts().size())
                .mapToObj(i -> {
                    ActionParts.Part part = actions.parts().get(i);
                    Tensor masks = part.isReal()
                            ? null
                            : Tensor.zeros(DataType.BYTE, Shape.of(task.copies(), composite.width(i)));
                    return new Stage(
                            part,
                            composite.part(i),
                            masks,
                            RecordHeads.space(part).batch(task.copies()));
                })
                .toList();
    }
}
