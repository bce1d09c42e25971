package dev.bellman.core.config;

import dev.bellman.core.plugin.Kind;
import dev.bellman.core.settings.YamlText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The complete, valid description of a run. Whoever resolves one runs it, or closes its {@link #environments}. */
public record Configuration(Scenario scenario, Recipe recipe) {

    public RunSettings run() {
        return recipe.run();
    }

    /** The steps after which a training episode is truncated. */
    public OptionalInt stepLimit() {
        return run().stepLimit().map(OptionalInt::of).orElse(scenario.stepLimit());
    }

    /** The steps after which an evaluation episode is cut, if the settings or the environment say. */
    public OptionalInt evalStepLimit() {
        return run().eval().stepLimit().map(OptionalInt::of).orElse(stepLimit());
    }

    public EnvironmentPool environments() {
        return scenario.environments();
    }

    public OptionalDouble passMark() {
        return run().passMark().map(OptionalDouble::of).orElse(scenario.passMark());
    }

    /** Every plugin that the run uses, with its settings. */
    public List<Choice<?>> choices() {
        return Stream.concat(Stream.of(scenario.choice()), recipe.choices().stream())
                .toList();
    }

    /** "dqn on cartpole", say. */
    public String title() {
        return recipe.algorithm().id() + " on " + scenario.name();
    }

    /** Every setting as plain data, by key. Read back, it gives this configuration whatever the presets say. */
    public Map<String, @Nullable Object> plain() {
        Map<String, @Nullable Object> plain = new LinkedHashMap<>();
        plain.put(Kind.ENVIRONMENT.key(), scenario.choice().plain());
        plain.putAll(recipe.plain());
        return plain;
    }

    public String toYaml() {
        return YamlText.write(plain());
    }
}
