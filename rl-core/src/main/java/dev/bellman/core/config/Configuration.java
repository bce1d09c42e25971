package dev.bellman.core.config;

import dev.bellman.core.plugin.Kind;
import dev.bellman.core.settings.Schema;
import dev.bellman.store.yaml.YamlText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The complete, valid description of a run. Whoever resolves one runs it, or calls {@link #close}. */
public record Configuration(
        EnvironmentSpec environmentSpec, AgentConfig agentConfig, Optional<EvalEnvironment> evalEnvironment) {
    /** Whether there is an environment to play in, rather than a log alone. */
    public boolean hasEnvironment() {
        return !NoEnvironment.class.isInstance(environmentSpec.choice().provider());
    }

    /** The environment on which policies are scored and picked. */
    public EnvironmentSpec evaluated() {
        return evalEnvironment.map(EvalEnvironment::spec).orElse(environmentSpec);
    }

    /** Closes every copy of its environments. A failure is only a notice. */
    public void close(Consumer<String> notices) {
        environments().close(notices);
        evalEnvironment.ifPresent(other -> other.spec().environments().close(notices));
    }

    public void close() {
        close(_ -> {});
    }

    public RunSettings run() {
        return agentConfig.run();
    }

    /** The steps after which a training episode is truncated. */
    public OptionalInt stepLimit() {
        return run().stepLimit().map(OptionalInt::of).orElse(environmentSpec.stepLimit());
    }

    /** The steps after which an evaluation episode is cut, if the settings or the environment say. */
    public OptionalInt evalStepLimit() {
        return run().eval()
                .stepLimit()
                .or(run()::stepLimit)
                .map(OptionalInt::of)
                .orElse(evaluated().stepLimit());
    }

    public EnvironmentPool environments() {
        return environmentSpec.environments();
    }

    public OptionalDouble passMark() {
        return run().passMark().map(OptionalDouble::of).orElse(evaluated().passMark());
    }

    /** Every plugin that the run uses, with its settings. */
    public List<PluginConfig<?>> choices() {
        List<PluginConfig<?>> choices = new ArrayList<>(List.of(environmentSpec.choice()));
        choices.addAll(agentConfig.choices());
        evalEnvironment.ifPresent(other -> choices.add(other.spec().choice()));
        return choices;
    }

    /** "dqn on cartpole", say. */
    public String title() {
        return agentConfig.algorithm().id() + " on " + (hasEnvironment() ? environmentSpec.name() : "a log");
    }

    /** Every setting as plain data, by key. Read back, it gives this configuration whatever the presets say. */
    public Map<String, @Nullable Object> plain() {
        Map<String, @Nullable Object> plain = new LinkedHashMap<>();
        plain.put(Kind.ENVIRONMENT.key(), environmentSpec.choice().plain());
        plain.putAll(agentConfig.plain());
        evalEnvironment.ifPresent(other -> {
            Map<String, @Nullable Object> eval = Schema.of(EvalSettings.class).plain(run().eval());
            eval.put("env", other.settings());
            plain.put("eval", eval);
        });
        return plain;
    }

    public String toYaml() {
        return YamlText.write(plain());
    }
}
