package dev.bellman.env.remote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellman.api.env.Benchmarked;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Rendered;
import dev.bellman.store.Json;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** What can be asked of a copy in a worker between its steps. Each question is one message each way. */
final class Questions implements Constrained<Object>, Rendered, Benchmarked {
    private final RemoteCopy copy;
    private final Description description;

    Questions(RemoteCopy copy, Description description) {
        this.copy = copy;
        this.description = description;
    }

    Map<String, Double> metrics() {
        Map<String, Double> metrics = new LinkedHashMap<>();
        ask(call("metrics"))
                .properties()
                .forEach(
                        metric -> metrics.put(metric.getKey(), metric.getValue().asDouble(Double.NaN)));
        return metrics;
    }

    /** The rules play in the worker, on the observation that it has there. */
    Map<String, Function<Object, Object>> rules() {
        Map<String, Function<Object, Object>> rules = new LinkedHashMap<>();
        ask(call("rules"))
                .forEach(name -> rules.put(
                        name.asText(),
                        _ -> ActionJson.read(
                                description.spaces().actions(), ask(call("act").put("rule", name.asText())))));
        return rules;
    }

    @Override
    public boolean isLegal(Object action) {
        return mayBeLegal(action, -1);
    }

    @Override
    public boolean mayBeLegal(Object action, int parts) {
        return ask(call("legal")
                        .put("parts", parts)
                        .set("action", ActionJson.write(description.spaces().actions(), action)))
                .asBoolean();
    }

    @Override
    public BufferedImage render() {
        return copy.worker().ask(copy, call("render"), Channel.PICTURE, answer -> Pictures.read(answer.content()));
    }

    @Override
    public int stepsPerSecond() {
        return description.stepsPerSecond().orElseThrow();
    }

    @Override
    public Optional<Baseline> baseline() {
        return description.published();
    }

    static ObjectNode call(String name) {
        return Json.object().put("call", name);
    }

    JsonNode ask(ObjectNode question) {
        return copy.worker().ask(copy, question, Channel.JSON, answer -> {
            try {
                return answer.json();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
