package dev.bellman.core.chain;

import dev.bellman.api.BellmanException;
import dev.bellman.api.State;
import dev.bellman.api.Stateful;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.space.Space;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A chain of preprocessors. Its state is what they have learned, which belongs to the policy. */
public final class Preprocessing implements Stateful {
    private final Space<Object> inputSpace;
    private final List<Preprocessor<Object, Object>> stages;
    private final int history;

    private Preprocessing(Space<Object> inputSpace, List<Preprocessor<Object, Object>> stages, int history) {
        this.inputSpace = inputSpace;
        this.stages = stages;
        this.history = history;
    }

    /** The empty chain over an environment's observations. */
    @SuppressWarnings("unchecked") // The chain passes on only values of this space.
    public static Preprocessing none(Space<?> observations) {
        return new Preprocessing((Space<Object>) observations, List.of(), 1);
    }

    /** This chain and one more stage, which was made for this chain's output space. */
    @SuppressWarnings("unchecked") // Its provider checked the space that it is given.
    public Preprocessing then(Preprocessor<?, ?> next) {
        Preprocessor<Object, Object> stage = (Preprocessor<Object, Object>) next;
        return new Preprocessing(
                inputSpace,
                Stream.concat(stages.stream(), Stream.of(stage)).toList(),
                stage.keepsObservations() ? history : stage.history());
    }

    public Space<Object> outputSpace() {
        return stages.isEmpty() ? inputSpace : stages.getLast().outputSpace();
    }

    public List<Preprocessor<Object, Object>> stages() {
        return stages;
    }

    /** The number of frames in each output that a replay memory may store once. */
    public int history() {
        return history;
    }

    /** Whether observations come out as they went in. */
    public boolean keepsObservations() {
        return stages.stream().allMatch(Preprocessor::keepsObservations);
    }

    /** Whether any stage learns from observations. */
    public boolean learns() {
        return stages.stream().anyMatch(Preprocessing::learns);
    }

    /** The stages that make single frames, if the rest only stack those. */
    public Optional<Preprocessing> beforeHistory() {
        for (int i = stages.size() - 1; history > 1 && !learns(stages.get(i)); i--) {
            if (!stages.get(i).keepsObservations()) {
                return Optional.of(new Preprocessing(inputSpace, stages.subList(0, i), 1));
            }
        }
        return Optional.empty();
    }

    /** The reward that learning sees. */
    public float reward(double reward) {
        double shaped = reward;
        for (int i = 0; i < stages.size(); i++) {
            shaped = stages.get(i).reward(shaped);
        }
        if (!Float.isFinite((float) shaped) || !Double.isFinite(reward)) {
            throw new BellmanException("the reward is " + reward);
        }
        return (float) shaped;
    }

    private static boolean learns(Preprocessor<?, ?> stage) {
        return Stream.of(stage.getClass().getMethods())
                .anyMatch(
                        method -> method.getName().equals("learn") && method.getDeclaringClass() != Preprocessor.class);
    }

    /** The chain as applied to one more stream of episodes. */
    public ObservationStream newStream() {
        return new ObservationStream(this);
    }

    @Override
    public void sync(State state) {
        for (int i = 0; i < stages.size(); i++) {
            state.sync(Integer.toString(i), stages.get(i));
        }
    }
}
