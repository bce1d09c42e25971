package dev.bellman.core.chain;

import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.store.Snapshot;

/** A chain of preprocessors applied to one stream of episodes. Its state is what the filters remember of the episode. */
public final class ObservationStream implements Stateful {
    private record Stage(Preprocessor<Object, Object> preprocessor, Preprocessor.Filter<Object, Object> filter) {}

    private final Space<Object> space;
    private final Stage[] stages;
    private final Object[] inputs;

    ObservationStream(Preprocessing chain) {
        space = chain.outputSpace();
        stages = chain.stages().stream()
                .map(stage -> new Stage(stage, stage.newFilter()))
                .toArray(Stage[]::new);
        inputs = new Object[stages.length];
    }

    /** Whether what it makes of an observation depends on those before it. */
    public boolean remembers() {
        return !Snapshot.of(this).isEmpty();
    }

    /** Forgets the episode: the next observation is the first of another. */
    public void reset() {
        for (Stage stage : stages) {
            stage.filter().reset();
        }
    }

    /** Preprocesses an observation into a row of {@code batch}. */
    public void write(Object observation, Tensor batch, int row) {
        Object value = observation;
        for (int i = 0; i < stages.length; i++) {
            inputs[i] = value;
            value = stages[i].filter().apply(value);
        }
        space.write(value, batch, row);
    }

    /** Lets the preprocessors learn from the latest observation. No other stream of the chain may be at work meanwhile. */
    public void teach() {
        for (int i = 0; i < stages.length; i++) {
            stages[i].preprocessor().learn(inputs[i]);
        }
    }

    @Override
    public void sync(State state) {
        for (int i = 0; i < stages.length; i++) {
            state.sync(Integer.toString(i), stages[i].filter());
        }
    }
}
