package dev.bellman.report;

import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells apart the tasks of several runs. Returns can be compared only within one task. */
public final class Tasks {
    private Tasks() {}

    /** Of a run's settings, those that say what is played and how it is scored, rather than how it is learned. */
    public static Map<String, String> of(Layer settings) {
        Map<String, String> task = new LinkedHashMap<>();
        settings.values().forEach((key, value) -> {
            if (key.matches("env(\\..*)?|eval\\.(epsilon|sample|against)") && value.plain() != null) {
                task.put(key, String.valueOf(value.plain()));
            }
        });
        if ("none".equals(task.get("env.id"))) {
            settings.filter(key -> key.matches("data\\.(file|reward|episode)"))
                    .values()
                    .forEach((key, value) -> task.compute(key, (_, _) -> Objects.toString(value.plain(), null)));
        }
        // What counts is where a policy is scored, whatever it was trained on.
        Layer scored = settings.section("eval").filter(key -> key.startsWith("env."));
        if (scored.get("env.id")
                .map(Value::plain)
                .filter(id -> !id.equals(task.get("env.id")))
                .isPresent()) {
            task.keySet().removeIf(key -> key.startsWith("env"));
        }
        scored.values().forEach((key, value) -> task.compute(key, (_, _) -> Objects.toString(value.plain(), null)));
        Stream.of("eval.step_limit", "step_limit")
                .flatMap(key -> settings.get(key).map(Value::plain).stream())
                .findFirst()
                .ifPresent(limit -> task.put("step_limit", limit.toString()));
        return task;
    }

    /** A name for each task, from the first keys that tell them apart. If they are all one task, its name is empty. */
    public static List<String> names(List<Map<String, String>> tasks) {
        List<Map<String, String>> names = tasks.stream()
                .<Map<String, String>>map(_ -> new LinkedHashMap<>())
                .toList();
        for (String key : tasks.stream()
                .flatMap(task -> task.keySet().stream())
                .distinct()
                .toList()) {
            Map<Map<String, String>, Set<Optional<String>>> values = new HashMap<>();
            for (int i = 0; i < tasks.size(); i++) {
                values.computeIfAbsent(Map.copyOf(names.get(i)), _ -> new HashSet<>())
                        .add(Optional.ofNullable(tasks.get(i).get(key)));
            }
            for (int i = 0; i < tasks.size(); i++) {
                if (values.getOrDefault(names.get(i), Set.of()).size() > 1) {
                    names.get(i).put(key, tasks.get(i).getOrDefault(key, "null"));
                }
            }
        }
        return names.stream()
                .map(name -> name.entrySet().stream()
                        .map(entry -> entry.getKey().replaceFirst("^env\\.id$", "env") + " = " + entry.getValue())
                        .collect(Collectors.joining(", ")))
                .toList();
    }
}
