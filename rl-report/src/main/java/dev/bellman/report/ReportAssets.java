package dev.bellman.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.agent.Choices;
import dev.bellman.api.env.DynamicProgramming;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.GridWorld;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Modelled;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.env.TransitionModel;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.tensor.DataType;
import dev.bellman.api.tensor.Shape;
import dev.bellman.api.tensor.Tensor;
import dev.bellman.store.AtomicFile;
import dev.bellman.store.Failures;
import dev.bellman.store.Json;
import dev.bellman.store.Playback;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The parts of a report that need the policy and its environment. A run stores them, so that later reports need neither. */
final class ReportAssets {
    private static final String VIDEO = "agent.gif";
    private static final String MAP = "policy-map.json";
    private static final int MOST_CELLS = 100 * 100;
    private static final int VIDEO_FRAMES_PER_SECOND = 20;
    private static final long VIDEO_BYTES = 1_000_000;

    private ReportAssets() {}

    /**
     * Stores a video of the policy playing, longer after longer training, and for a grid world its map. What cannot
     * be made is only a notice.
     */
    static void store(Path run, Playback playback, double trainSeconds, Consumer<String> notices) {

        if (playback.inspect(Rendered.class::isInstance)) {
            Video.Limit limit = new Video.Limit(
                    Math.clamp((long) (10 * trainSeconds), 50, 1500), VIDEO_FRAMES_PER_SECOND, VIDEO_BYTES);
            attempt("video", notices, () -> Video.of(playback, limit).write(run.resolve(VIDEO)));
        }
        attempt(
                "map",
                notices,
                () -> playback.inspect(environment -> environment instanceof GridWorld grid
                                        && (long) grid.rows() * grid.columns() <= MOST_CELLS
                                ? map(grid, environment, playback)
                                : Optional.<ObjectNode>empty())
                        .ifPresent(map -> AtomicFile.write(run.resolve(MAP), map.toString())));
    }

    /** Adds what the run stored to its data, as far as there is room, and returns the bytes that this took. */
    static long embed(Path run, long room, ObjectNode data) {
        long used = 0;
        for (String name : List.of(MAP, VIDEO)) {
            Path file = run.resolve(name);
            try {
                long size = Files.exists(file) ? Files.size(file) * 4 / 3 : 0;
                if (size > 0 && used + size <= room) {
                    used += size;
                    byte[] bytes = Files.readAllBytes(file);
                    if (name.equals(VIDEO)) {
                        data.put("video", Base64.getEncoder().encodeToString(bytes));
                    } else {
                        data.set("map", Json.parse(new String(bytes, StandardCharsets.UTF_8)));
                    }
                }
            } catch (IOException e) {
                throw new InvalidInputException("Cannot read " + file + ": " + Failures.reason(e), e);
            }
        }
        return used;
    }

    private static void attempt(String what, Consumer<String> notices, Runnable making) {
        try {
            making.run();
        } catch (Throwable e) {
            notices.accept("The report has no " + what + " of the policy: " + Failures.describe(e));
        }
    }

    private static Optional<ObjectNode> map(GridWorld grid, Environment<?, ?> environment, Playback playback) {
        return dynamics(environment)
                .flatMap(dynamics -> playback.probabilities(dynamics)
                        .map(policy -> map(grid, dynamics, policy, playback.discount())));
    }

    private static Optional<TransitionModel> dynamics(Environment<?, ?> environment) {
        if (environment instanceof Modelled modelled) {
            return Optional.of(modelled.model());
        }
        if (environment instanceof Masked) {
            return Optional.empty();
        }
        // Arrows need only the states and the actions, so any dynamics will do.
        double[] start = new double[((Discrete) environment.observationSpace()).count()];
        start[0] = 1;
        return Optional.of(new TransitionModel(
                start,
                ((Discrete) environment.actionSpace()).count(),
                (state, _, outcomes) -> outcomes.add(1, state, 0, true)));
    }

    private static ObjectNode map(GridWorld grid, TransitionModel dynamics, double[] policy, double discount) {
        ObjectNode map = Json.object().put("columns", grid.columns()).put("discount", discount);
        ArrayNode cells = map.putArray("cells");
        ArrayNode arrows = map.putArray("arrows");
        ArrayNode values = map.putArray("values");
        double[] worth = DynamicProgramming.policyValues(dynamics, discount, policy);
        int actions = dynamics.actions();
        Tensor probabilities = Tensor.zeros(DataType.FLOAT, Shape.of(1, actions));
        for (int cell = 0; cell < grid.rows() * grid.columns(); cell++) {
            for (int action = 0; action < actions; action++) {
                probabilities.floats()[action] = (float) policy[cell * actions + action];
            }
            cells.add(grid.cell(cell).name());
            arrows.add(grid.direction(Choices.best(probabilities, null, 0)).name());
            Page.plot(values, grid instanceof Modelled ? worth[cell] : Double.NaN);
        }
        return map;
    }
}
