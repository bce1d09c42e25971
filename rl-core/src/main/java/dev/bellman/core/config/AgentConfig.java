package dev.bellman.core.config;

import dev.bellman.api.ThreadPool;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.BackendProvider;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.memory.MemoryProvider;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.settings.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All of a run but its environment: enough to make a learner, or to rebuild a policy around its weights. */
public record AgentConfig(
        ObservationSpec observationSpec,
        PluginConfig<AlgorithmProvider<Record>> algorithm,
        PluginConfig<MemoryProvider<Record>> memory,
        PluginConfig<BackendProvider<Record>> backend,
        RunSettings run,
        boolean modelled) {
    public Spaces spaces() {
        return observationSpec.spaces();
    }

    public Task task() {
        return observationSpec.task(run.copies(), modelled, algorithm.provider().takesRecordActions());
    }

    /** Whether the policy samples its actions, unless that is left to evaluations. */
    public Optional<Boolean> samples() {
        return run.eval().sample().or(() -> spaces().hasHiddenInformation() ? Optional.of(true) : Optional.empty());
    }

    /** The same settings for other spaces that {@link Spaces#fits fit}. */
    public AgentConfig withSpaces(Spaces other) {
        return new AgentConfig(
                new ObservationSpec(other, observationSpec.preprocessors(), observationSpec.network()),
                algorithm,
                memory,
                backend,
                run,
                modelled);
    }

    public Algorithm newAlgorithm(Task task) {
        return algorithm.make((provider, settings) -> provider.create(settings, task));
    }

    public NetworkBackend newBackend(int threads) {
        return backend.make((provider, settings) -> provider.create(settings, threads));
    }

    public NetworkBackend newBackend(ThreadPool pool) {
        return backend.make((provider, settings) -> provider.create(settings, pool));
    }

    /** Every plugin but the environment, with its settings. */
    public List<PluginConfig<?>> choices() {
        List<PluginConfig<?>> choices = new ArrayList<>(List.of(algorithm, memory, backend));
        choices.addAll(observationSpec.preprocessors());
        observationSpec.network().ifPresent(choices::add);
        return choices;
    }

    /** These settings as plain data, by key. */
    public Map<String, @Nullable Object> plain() {
        Map<String, @Nullable Object> plain = new LinkedHashMap<>();
        plain.put(Kind.ALGORITHM.key(), algorithm.plain());
        plain.put(
                Kind.PREPROCESSOR.key(),
                observationSpec.preprocessors().stream()
                        .map(PluginConfig::plain)
                        .toList());
        plain.put(
                Kind.NETWORK.key(),
                observationSpec.network().map(PluginConfig::plain).orElse(null));
        plain.put(Kind.MEMORY.key(), memory.plain());
        plain.put(Kind.BACKEND.key(), backend.plain());
        plain.putAll(Schema.of(RunSettings.class).plain(run));
        // Runs that use neither are described as they were before these keys existed, so their sweeps carry on.
        plain.remove("from", null);
        if (!spaces().isCompetitive()) {
            plain.remove("self_play");
        }
        plain.remove("data", Schema.of(DataSettings.class).plain(DataSettings.NONE));
        return plain;
    }
}
