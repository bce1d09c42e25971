package dev.bellman.api.agent;

import dev.bellman.api.game.GameTraits;
import dev.bellman.api.graph.Network;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an algorithm is asked to solve, as it looks after preprocessing.
 *
 * @param masked whether masks of legal actions come with the observations
 * @param modelled whether there is a transition model whose states are these observations
 * @param history if above 1, an observation is that many frames along its first axis, as {@link dev.bellman.api.preprocess.Preprocessor#history} defines
 * @param copies the number of environment copies, which is the size of every batch that the agent sees
 * @param network the user's own network, to be used in place of the one that the algorithm's settings describe
 * @param parts the parts of the environment's action, if that is a record. Unless the algorithm {@link AlgorithmProvider#takesRecordActions takes records},
 *     {@code actions} is their {@link ActionParts#flat} form
 * @param game what kind of game it is, if it has several agents. Each agent of each copy then counts in {@code copies}
 */
public record Task(
        Space<?> observations,
        ActionSpace<?> actions,
        boolean masked,
        boolean modelled,
        int history,
        int copies,
        Optional<Network> network,
        Optional<ActionParts> parts,
        Optional<GameTraits> game) {
    /** A task with a single agent, and the parts that {@code actions} has if it is a record. */
    public Task(
            Space<?> observations,
            ActionSpace<?> actions,
            boolean masked,
            boolean modelled,
            int history,
            int copies,
            Optional<Network> network) {
        this(
                observations,
                actions,
                masked || actions instanceof RecordSpace,
                modelled,
                history,
                copies,
                network,
                actions instanceof RecordSpace<?> record
                        ? Optional.of(new ActionParts(observations, record))
                        : Optional.empty(),
                Optional.empty());
    }

    /** A task with one copy and none of the extras. */
    public static Task of(Space<?> observations, ActionSpace<?> actions) {
        return new Task(observations, actions, false, false, 1, 1, Optional.empty());
    }

    public Task withMasks() {
        return new Task(observations, actions, true, modelled, history, copies, network, parts, game);
    }

    public Task withHistory(int frames) {
        return new Task(observations, actions, masked, modelled, frames, copies, network, parts, game);
    }

    public Task withCopies(int count) {
        return new Task(observations, actions, masked, modelled, history, count, network, parts, game);
    }

    public Task withGame(GameTraits traits) {
        return new Task(observations, actions, masked, modelled, history, copies, network, parts, Optional.of(traits));
    }

    /** The space of the whole state, if the game gives that to a critic. */
    public Optional<Box> criticState() {
        return game.flatMap(GameTraits::state);
    }

    /** As {@link dev.bellman.api.game.Game#roles}. */
    public int roles() {
        return game.map(GameTraits::roles).orElse(1);
    }

    /** This task with a record action in its {@link ActionParts#flat} form, if it has one. */
    public Task flattened() {
        return parts.flatMap(ActionParts::flat)
                .map(flat -> new Task(
                        observations, flat, flat instanceof Discrete, modelled, history, copies, network, parts, game))
                .orElse(this);
    }

    /** The number of discrete actions, or of floats in a continuous one, or of the values of all parts of a record. */
    public int actionCount() {
        if (actions instanceof RecordSpace) {
            return Math.max(1, parts.orElseThrow().maskWidth());
        }
        return actions instanceof Discrete discrete
                ? discrete.count()
                : actions.shape().size();
    }

    /** Bytes {@code [rows, actions]} with every action legal (1), or null if the task has no masks. */
    public @Nullable Tensor masks(int rows) {
        if (!masked) {
            return null;
        }
        Tensor masks = Tensor.zeros(DataType.BYTE, Shape.of(rows, actionCount()));
        Arrays.fill(masks.bytes(), (byte) 1);
        return masks;
    }
}
