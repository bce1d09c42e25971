package dev.bellman.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bellman.api.Rng;
import dev.bellman.api.graph.Node;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.preprocess.Preprocessor.Filter;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.store.Snapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * What every {@link Preprocessor} must do. Extend it, name the space that comes in, and implement {@link #create}.
 *
 * @param <I> the type of observation that comes in
 */
public abstract class PreprocessorContract<I> {
    private static final int STEPS = 6;

    private final Space<I> input;

    protected PreprocessorContract(Space<I> input) {
        this.input = input;
    }

    /** A new preprocessor of {@code input} that has learned nothing. */
    protected abstract Preprocessor<?, ?> create(Space<I> input);

    @Test
    public void outputsLieInTheOutputSpace() {
        requireInside(trained());
    }

    @Test
    public void neitherChangesNorKeepsItsArgument() {
        Preprocessor<I, ?> preprocessor = trained();
        Probe<?> reusing = new Probe<>(preprocessor);
        List<double[]> outputs = new ArrayList<>();
        I shared = episode(1).getFirst();
        for (I observation : episode(1)) {
            I argument = observation;
            if (observation.getClass().isArray()) {
                System.arraycopy(observation, 0, shared, 0, input.shape().size());
                argument = shared;
            }
            outputs.add(reusing.apply(argument));
            assertThat(argument).as("the argument, after the filter has had it").isEqualTo(observation);
        }
        assertThat(outputs)
                .as("outputs when one array holds every observation: copy what you keep")
                .containsExactlyElementsOf(new Probe<>(preprocessor).run(1));
    }

    @Test
    public void resetForgetsTheEpisodeBefore() {
        Probe<?> used = new Probe<>(trained());
        used.run(1);
        used.filter.reset();
        assertThat(used.run(2)).as("outputs after reset()").containsExactlyElementsOf(new Probe<>(trained()).run(2));
    }

    @Test
    public void filtersShareNoState() {
        Preprocessor<I, ?> preprocessor = trained();
        Probe<?> first = new Probe<>(preprocessor);
        Probe<?> second = new Probe<>(preprocessor);
        List<double[]> outputs = new ArrayList<>();
        for (int step = 0; step < STEPS; step++) {
            I other = episode(2).get(step);
            outputs.add(first.apply(episode(1).get(step), () -> second.apply(other)));
        }
        assertThat(outputs)
                .as("outputs while another filter runs: make buffers in newFilter(), and learn only in learn()")
                .containsExactlyElementsOf(new Probe<>(trained()).run(1));
    }

    @Test
    public void goesOnFromASavedStateAsIfUnbroken() {
        Preprocessor<I, ?> original = trained();
        Probe<?> unbroken = new Probe<>(original);
        unbroken.run(1);
        Preprocessor<I, ?> restored = fresh();
        Snapshot.of(original).restore(restored);
        Probe<?> resumed = new Probe<>(restored);
        Snapshot.of(unbroken.filter).restore(resumed.filter);
        assertThat(resumed.run(2))
                .as("outputs after a restore: sync all state")
                .containsExactlyElementsOf(unbroken.run(2));

        episode(3).forEach(original::learn);
        episode(3).forEach(restored::learn);
        assertThat(resumed.run(4))
                .as("outputs after learning on: sync all state")
                .containsExactlyElementsOf(unbroken.run(4));
    }

    @Test
    public void rewardsAreAPureFunction() {
        Preprocessor<I, ?> preprocessor = trained();
        double[] rewards = {0, 1, -0.5, 100, -100};
        double[] first = Arrays.stream(rewards).map(preprocessor::reward).toArray();
        episode(1).forEach(preprocessor::learn);
        assertThat(Arrays.stream(rewards).map(preprocessor::reward).toArray())
                .as("the same rewards again")
                .containsExactly(first);
    }

    @Test
    public void doesWhatItClaimsOfHistoryAndOfKeepingObservations() {
        Preprocessor<I, ?> preprocessor = trained();
        int history = preprocessor.history();
        assumeTrue(history > 1 || preprocessor.keepsObservations(), "it claims neither");
        List<I> episode = episode(1);
        List<double[]> outputs = new Probe<>(preprocessor).run(1);
        for (int step = 0; step < STEPS; step++) {
            List<I> latest = IntStream.rangeClosed(step - history + 1, step)
                    .mapToObj(i -> episode.get(Math.max(0, i)))
                    .toList();
            assertThat(outputs.get(step))
                    .as("the latest %d inputs, oldest first", history)
                    .containsExactly(ReferenceBackend.doubles(batch(input, latest)));
        }
    }

    @Test
    public void itsGraphComputesWhatItsFiltersDo() {
        Preprocessor<I, ?> preprocessor = trained();
        Optional<Node> graph = preprocessor.asGraph(Node.constant(batch(input, episode(1))));
        assumeTrue(graph.isPresent(), "it has no graph");
        Node output = graph.orElseThrow();
        assertThat(output.shape())
                .as("the graph's shape")
                .isEqualTo(preprocessor.outputSpace().shape().prepend(STEPS));
        double[] filtered = new Probe<>(preprocessor)
                .run(1).stream().flatMapToDouble(Arrays::stream).toArray();
        double tolerance =
                1e-5 * (1 + Arrays.stream(filtered).map(Math::abs).max().orElseThrow());
        assertThat(new ReferenceBackend().evaluate(output, Map.of()))
                .as("the graph's values")
                .containsExactly(filtered, within(tolerance));
    }

    private <O> void requireInside(Preprocessor<I, O> preprocessor) {
        Filter<I, O> filter = preprocessor.newFilter();
        filter.reset();
        for (I observation : episode(1)) {
            assertThat(preprocessor.outputSpace().contains(filter.apply(observation)))
                    .as("an output lies in %s", preprocessor.outputSpace())
                    .isTrue();
        }
    }

    @SuppressWarnings("unchecked") // A provider hides the type, but takes the space that it was given.
    private Preprocessor<I, ?> fresh() {
        return (Preprocessor<I, ?>) create(input);
    }

    private Preprocessor<I, ?> trained() {
        Preprocessor<I, ?> preprocessor = fresh();
        episode(0).forEach(preprocessor::learn);
        return preprocessor;
    }

    private List<I> episode(long seed) {
        Rng random = new Rng(seed);
        return IntStream.range(0, STEPS).mapToObj(_ -> input.sample(random)).toList();
    }

    private static <T> Tensor batch(Space<T> space, List<T> values) {
        Tensor batch = space.batch(values.size());
        for (int row = 0; row < values.size(); row++) {
            space.write(values.get(row), batch, row);
        }
        return batch;
    }

    /** A filter whose outputs are copied out as numbers. */
    private final class Probe<O> {
        private final Space<O> output;
        private final Filter<I, O> filter;

        Probe(Preprocessor<I, O> preprocessor) {
            output = preprocessor.outputSpace();
            filter = preprocessor.newFilter();
            filter.reset();
        }

        double[] apply(I observation) {
            return apply(observation, () -> {});
        }

        double[] apply(I observation, Runnable meanwhile) {
            O result = filter.apply(observation);
            meanwhile.run();
            return ReferenceBackend.doubles(batch(output, List.of(result)));
        }

        List<double[]> run(long seed) {
            return episode(seed).stream().map(this::apply).toList();
        }
    }
}
