package dev.bellman.core.config;

import dev.bellman.core.plugin.Kind;
import dev.bellman.store.yaml.YamlText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The complete, valid description of a run. Whoever resolves one runs it, or closes its {@link #environments}. */
public record Configuration(EnvironmentSpec environmentSpec, AgentConfig agentConfig) {

    public RunSettings run() {
        return agentConfig.run();
    }

    /** The steps after which a training episode is truncated. */
    public OptionalInt stepLimit() {
        return run().stepLimit().map(OptionalInt::of).orElse(environmentSpec.stepLimit());
    }

    /** The steps after which an evaluation episode is cut, if the settings or the environment say. */
    public OptionalInt evalStepLimit() {
        return run().eval().stepLimit().map(OptionalInt::of).orElse(stepLimit());
    }

    public EnvironmentPool environments() {
        return environmentSpec.environments();
    }

    public OptionalDouble passMark() {
        return run().passMark().map(OptionalDouble::of).orElse(environmentSpec.passMark());
    }

    /** Every plugin that the run uses, with its settings. */
    public List<PluginConfig<?>> choices() {
        return Stream.concat(Stream.of(environmentSpec.choice()), agentConfig.choices().stream())
                .toList();
    }

    /** "dqn on cartpole", say. */
    public String title() {
        return agentConfig.algorithm().id() + " on " + environmentSpec.name();
    }

    /** Every setting as plain data, by key. Read back, it gives this configuration whatever the presets say. */
    public Map<String, @Nullable Object> plain() {
        Map<String, @Nullable Object> plain = new LinkedHashMap<>();
        plain.put(Kind.ENVIRONMENT.key(), environmentSpec.choice().plain());
        plain.putAll(agentConfig.plain());
        return plain;
    }

    public String toYaml() {
        return YamlText.write(plain());
    }
}
