package dev.bellman.core.config;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Value;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The environment on which a run is evaluated, where that is not the one on which it trains.
 *
 * @param settings what is stored under {@link #KEY}: its id, and each key that does not follow the training environment's
 */
public record EvalEnvironment(EnvironmentSpec spec, Map<String, @Nullable Object> settings) {
    /** Names another environment. The keys under it are that environment's, or changes to those under {@code env}. */
    public static final String KEY = "eval.env";

    private static final String ID_KEY = KEY + "." + Sections.ID;

    /** Refuses an environment in which the policy could not act. {@code given} are the keys that the user named. */
    static EvalEnvironment probe(
            PluginConfig<EnvironmentProvider<Record>> choice, Set<String> given, EnvironmentSpec training) {
        EnvironmentSpec spec =
                EnvironmentSpec.probe(choice, training.environments().factory());
        if (!spec.spaces().equals(training.spaces())) {
            spec.environments().close();
            throw new InvalidInputException(KEY + ": the policy is trained for " + training.spaces()
                    + ", but the environment to evaluate on has " + spec.spaces());
        }
        Map<String, @Nullable Object> settings = new LinkedHashMap<>();
        Layer trained = SettingChanges.flatten(training.choice().plain());
        SettingChanges.flatten(spec.choice().plain()).values().forEach((key, value) -> {
            if (key.equals(Sections.ID)
                    || given.contains(key)
                    || !choice.id().equals(training.choice().id())
                    || !value.equals(trained.values().get(key))) {
                settings.put(key, typed(spec.choice().plain(), key));
            }
        });
        return new EvalEnvironment(spec, settings);
    }

    static boolean holds(String key) {
        return key.equals(KEY) || key.startsWith(KEY + ".");
    }

    /** Stacks two layers. A higher one that names another environment, or none, drops the keys that the lower one had for it. */
    static Layer stack(Layer lower, Layer higher) {
        Optional<Value> name = higher.get(KEY).or(() -> higher.get(ID_KEY));
        if (name.isEmpty()) {
            return lower.overriddenBy(higher);
        }
        Object id = name.get().plain();
        boolean replaces = id == null
                || lower.get(ID_KEY)
                        .map(Value::plain)
                        .filter(old -> !old.equals(id))
                        .isPresent();
        return lower.filter(key -> !replaces || !holds(key))
                .overriddenBy(higher.filter(key -> !key.equals(KEY) && !key.equals(ID_KEY)))
                .overriddenBy(id == null ? Layer.EMPTY : new Layer(Map.of(ID_KEY, name.get())));
    }

    /** "frozenlake with slippery = false", say. */
    public String description(EnvironmentSpec training) {
        String changes = settings.entrySet().stream()
                .filter(entry -> !entry.getKey().equals(Sections.ID))
                .map(entry -> entry.getKey() + " = " + entry.getValue())
                .collect(Collectors.joining(", "));
        boolean same = spec.choice().id().equals(training.choice().id());
        return same && !changes.isEmpty()
                ? Ascii.truncate(spec.choice().id() + " with " + changes, 200, "...")
                : spec.name();
    }

    private static @Nullable Object typed(Map<String, @Nullable Object> plain, String dottedKey) {
        Object value = plain;
        for (String part : Splitter.on('.').split(dottedKey)) {
            value = value instanceof Map<?, ?> group ? group.get(part) : null;
        }
        return value;
    }
}
