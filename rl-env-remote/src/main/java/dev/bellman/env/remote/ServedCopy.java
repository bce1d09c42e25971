package dev.bellman.env.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import dev.bellman.api.BellmanException;
import dev.bellman.api.env.Baselines;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Measured;
import dev.bellman.api.env.StepBatch;
import dev.bellman.api.tensor.Batch;
import dev.bellman.core.collect.EnvironmentCopies;
import dev.bellman.core.config.Spaces;
import dev.bellman.store.Json;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One copy of an environment inside a worker JVM. */
final class ServedCopy {
    private final Environment<?, ?> environment;
    private final EnvironmentCopies row;
    private final StepBatch batch;
    private final Optional<ActionRepair> repair;
    private final Optional<LegalActions> legal;
    private @Nullable Map<String, Function<Object, Object>> rules;
    private boolean replaced;
    private boolean terminated;

    ServedCopy(Environment<?, ?> environment, Spaces spaces, boolean repairs) {
        this.environment = environment;
        row = new EnvironmentCopies(List.of(environment));
        batch = spaces.newSteps(1);
        batch.active()[0] = true;
        legal = LegalActions.of(spaces, 1);
        repair = repairs ? Optional.of(new ActionRepair(spaces)) : Optional.empty();
    }

    Environment<?, ?> environment() {
        return environment;
    }

    void reset(long seed) {
        useOwnClassLoader();
        rules = null;
        replaced = false;
        terminated = false;
        row.reset(0, seed, batch);
    }

    void step(ArrowBatch request, int requestRow) {
        useOwnClassLoader();
        request.read(1, requestRow, batch.actions(), 0);
        replaced = repair.isPresent() && repair.get().apply(batch);
        row.step(0, 1, batch);
        terminated = batch.terminated()[0];
    }

    void write(List<WireColumn> names, ArrowBatch result, int resultRow) {
        Batch columns;
        try {
            columns = LegalActions.addTo(batch.columns(), legal);
        } catch (IllegalArgumentException e) {
            throw new BellmanException("the observation is not valid: " + e.getMessage(), e);
        }
        // After a termination the environment may be in no state to be asked.
        legal.filter(_ -> !terminated).ifPresent(list -> list.find(batch));
        result.cell(Worker.MEASURED, resultRow).put((byte) (environment instanceof Measured ? 1 : 0));
        result.cell(Worker.REPLACED, resultRow).put((byte) (replaced ? 1 : 0));
        for (int column = Worker.OBSERVATIONS; column < names.size(); column++) {
            result.write(column, resultRow, columns.column(names.get(column).name()), 0);
        }
    }

    /** Answers one of {@link Questions}. */
    @SuppressWarnings("unchecked") // It is asked only about values of its own spaces.
    JsonNode answer(JsonNode question) {
        return switch (question.path("call").asText()) {
            case "metrics" ->
                Json.tree(Maps.filterValues(row.metrics(0), value -> value != null && Double.isFinite(value)));
            case "agent" -> ((ServedGame) environment).answer(question);
            case "rules" -> {
                rules = ((Baselines<Object, Object>) environment).baselines();
                yield Json.tree(rules.keySet());
            }
            case "act" -> {
                rules = rules == null ? ((Baselines<Object, Object>) environment).baselines() : rules;
                Function<Object, Object> rule =
                        Objects.requireNonNull(rules.get(question.path("rule").asText()), "the rule is gone");
                yield ActionJson.write(row.actionSpace(), rule.apply(batch.observation(0)));
            }
            default -> {
                Constrained<Object> constraints = (Constrained<Object>) environment;
                Object action = ActionJson.read(row.actionSpace(), question.path("action"));
                int parts = question.path("parts").asInt();
                yield Json.tree(parts < 0 ? constraints.isLegal(action) : constraints.mayBeLegal(action, parts));
            }
        };
    }

    /** A plugin's libraries look for their services through this loader. */
    private void useOwnClassLoader() {
        Thread.currentThread().setContextClassLoader(environment.getClass().getClassLoader());
    }
}
