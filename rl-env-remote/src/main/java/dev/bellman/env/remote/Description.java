package dev.bellman.env.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellman.api.env.Baselines;
import dev.bellman.api.env.Benchmarked;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Rendered;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.tensor.Batch;
import dev.bellman.api.tensor.Columns;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.policy.SpaceJson;
import dev.bellman.store.Json;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.Stream;

/**
 * What a worker says of its environment when it opens.
 *
 * @param stepsPerSecond the pace of its pictures, if it draws any
 * @param rules whether it offers hand-written rules
 * @param game what its values stand for, if it is a game of several agents
 */
record Description(
        Spaces spaces,
        OptionalInt stepLimit,
        OptionalDouble passMark,
        OptionalInt stepsPerSecond,
        Optional<Benchmarked.Baseline> published,
        boolean rules,
        Optional<GameLayout> game) {

    static Description of(Environment<?, ?> copy) {
        return new Description(
                new Spaces(
                        copy.observationSpace(),
                        copy.actionSpace(),
                        copy instanceof Masked || copy instanceof Constrained),
                copy.stepLimit(),
                copy.passMark(),
                copy instanceof Rendered scene ? OptionalInt.of(scene.stepsPerSecond()) : OptionalInt.empty(),
                copy instanceof Benchmarked scores ? scores.baseline() : Optional.empty(),
                copy instanceof Baselines,
                Optional.empty());
    }

    static Description read(JsonNode json) {
        ActionSpace<?> actions = (ActionSpace<?>) SpaceJson.read(json.path("actions"));
        JsonNode published = json.path("published");
        return new Description(
                new Spaces(
                        SpaceJson.read(json.path("observations")),
                        actions,
                        json.path("masked").asBoolean()),
                whole(json.path("step_limit")),
                json.path("pass_mark").isNumber()
                        ? OptionalDouble.of(json.path("pass_mark").asDouble())
                        : OptionalDouble.empty(),
                whole(json.path("steps_per_second")),
                published.isObject()
                        ? Optional.of(new Benchmarked.Baseline(
                                published.path("random").asDouble(),
                                published.path("human").asDouble()))
                        : Optional.empty(),
                json.path("rules").asBoolean(),
                json.optional("game").map(GameLayout::read));
    }

    ObjectNode json() {
        ObjectNode json = Json.object().put("masked", spaces.masked()).put("rules", rules);
        json.set("observations", SpaceJson.write(spaces.observations()));
        json.set("actions", SpaceJson.write(spaces.actions()));
        game.ifPresent(layout -> json.set("game", layout.json()));
        stepLimit.ifPresent(limit -> json.put("step_limit", limit));
        passMark.ifPresent(mark -> json.put("pass_mark", mark));
        stepsPerSecond.ifPresent(pace -> json.put("steps_per_second", pace));
        published.ifPresent(scores ->
                json.putObject("published").put("random", scores.random()).put("human", scores.human()));
        return json;
    }

    /** The columns of a request to reset. */
    static List<WireColumn> resetColumns() {
        return List.of(WireColumn.COPIES, WireColumn.SEEDS);
    }

    /** The columns of a request to step. */
    List<WireColumn> stepColumns() {
        return List.of(WireColumn.COPIES, WireColumn.of(spaces.newSteps(1).columns(), Columns.ACTIONS));
    }

    /** The columns of the answer to either: two flags, and then all that an environment writes, the observations first. */
    List<WireColumn> resultColumns() {
        Batch steps = LegalActions.addTo(spaces.newSteps(1).columns(), LegalActions.of(spaces, 1))
                .select(name -> !name.equals(Columns.ACTIONS));
        return Stream.concat(
                        Stream.of(WireColumn.MEASURED, WireColumn.REPLACED),
                        steps.names().stream().map(name -> WireColumn.of(steps, name)))
                .toList();
    }

    private static OptionalInt whole(JsonNode number) {
        return number.isNumber() ? OptionalInt.of(number.asInt()) : OptionalInt.empty();
    }
}
