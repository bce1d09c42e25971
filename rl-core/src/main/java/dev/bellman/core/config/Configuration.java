package dev.bellman.core.config;

import dev.bellman.core.plugin.Kind;
import dev.bellman.core.settings.YamlText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The complete, valid description of a run. */
public record Configuration(Scenario scenario, Recipe recipe) {
    private static final int LONGEST_EVALUATION_EPISODE = 100_000;

    public RunSettings run() {
        return recipe.run();
    }

    /** The steps after which a training episode is truncated. */
    public OptionalInt stepLimit() {
        return run().stepLimit().map(OptionalInt::of).orElse(scenario.stepLimit());
    }

    /** The steps after which an evaluation episode is cut, so that every evaluation ends. */
    public int evalStepLimit() {
        return run().eval().stepLimit().orElse(stepLimit().orElse(LONGEST_EVALUATION_EPISODE));
    }

    public OptionalDouble passMark() {
        return run().passMark().map(OptionalDouble::of).orElse(scenario.passMark());
    }

    /** Every plugin that the run uses, with its settings. */
    public List<Choice<?>> choices() {
        List<Choice<?>> choices =
                new ArrayList<>(List.of(scenario.choice(), recipe.algorithm(), recipe.memory(), recipe.backend()));
        choices.addAll(recipe.perception().preprocessors());
        recipe.perception().network().ifPresent(choices::add);
        return choices;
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
