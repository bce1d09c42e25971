package dev.bellman.core.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.ThreadPool;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.game.GameTraits;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.store.Json;
import dev.bellman.store.OutputFile;
import dev.bellman.store.RunFolder;
import dev.bellman.store.Snapshot;
import dev.bellman.store.StateFile;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.store.yaml.Value;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A policy as plain data. Its file needs neither the run nor the environment.
 *
 * @param samples whether it draws its actions, which its file holds as {@code eval.sample}
 */
public record SavedPolicy(AgentConfig agentConfig, Snapshot state, boolean samples) {
    /** A policy that samples only if its config says so. */
    public SavedPolicy(AgentConfig agentConfig, Snapshot state) {
        this(agentConfig, state, agentConfig.samples().orElse(false));
    }

    /** A policy file itself, or a run's last or best policy. */
    public static Path file(Path source, boolean last) {
        if (!Files.exists(source)) {
            throw new InvalidInputException(source + " is not a run or a policy: there is no such folder or file");
        }
        return Files.isDirectory(source) ? RunFolder.existing(source).existingPolicy(last) : source;
    }

    /** Opens a policy file, or the policy that a run delivers. */
    static StateFile open(Path source) {
        Path path = file(source, false);
        if (OutputFile.PORTABLE.isKindOf(path) || OutputFile.ONNX.isKindOf(path)) {
            throw new InvalidInputException(
                    path + " is an exported policy, which is for serving only. Name its run, or a policy.arrow.");
        }
        StateFile file = StateFile.open(path);
        if (!file.description().has("settings")) {
            file.close();
            throw new InvalidInputException(path + " is not a policy");
        }
        return file;
    }

    /**
     * Reads a policy file, or the policy that a run delivers.
     *
     * @param overrides settings to change, such as the backend or {@code eval.sample}
     */
    public static SavedPolicy read(Path path, Catalog catalog, List<Layer> overrides) {
        try (StateFile file = open(path)) {
            JsonNode description = file.description();
            Spaces spaces = spaces(
                    description, Optional.ofNullable(description.get("game")).map(SavedPolicy::readGame));
            List<Layer> layers = new ArrayList<>(overrides);
            layers.addFirst(Layer.of(Value.of(Json.plain(description.path("settings")), Origin.of(path.toString()))));
            return new SavedPolicy(
                    Resolver.restore(
                            catalog,
                            layers,
                            spaces,
                            description.path("modelled").asBoolean()),
                    file.snapshot());
        }
    }

    public void write(Path path) {
        Map<String, @Nullable Object> settings = agentConfig.plain();
        // Acting needs no memory, and is best done on whichever backend the reader has.
        settings.keySet().removeAll(List.of(Kind.MEMORY.key(), Kind.BACKEND.key()));
        ObjectNode description =
                Json.object().put("masked", agentConfig.spaces().masked()).put("modelled", agentConfig.modelled());
        description.set("observations", SpaceJson.write(agentConfig.spaces().observations()));
        description.set("actions", SpaceJson.write(agentConfig.spaces().actions()));
        agentConfig
                .spaces()
                .game()
                .ifPresent(game -> description
                        .putObject("game")
                        .put("agents", game.agents())
                        .put("teams", game.teams())
                        .put("roles", game.roles())
                        .put("hidden", game.hidden()));
        description.set("settings", Json.tree(settings));
        description.withObject("/settings/eval").put("sample", samples);
        state.write(path, description);
    }

    static Spaces spaces(JsonNode description, Optional<GameTraits> game) {
        return new Spaces(
                SpaceJson.read(description.path("observations")),
                (ActionSpace<?>) SpaceJson.read(description.path("actions")),
                description.path("masked").asBoolean(),
                game);
    }

    /** Without the critic's state, which a policy never sees. */
    private static GameTraits readGame(JsonNode json) {
        return new GameTraits(
                json.path("agents").asInt(),
                json.path("teams").asInt(),
                json.path("roles").asInt(),
                json.path("hidden").asBoolean(),
                Optional.empty());
    }

    /** Loads the policy into a new backend. The caller closes the model. */
    public Model load(int threads) {
        return load(agentConfig.newAlgorithm(agentConfig.task()), threads);
    }

    /** Likewise, for an algorithm that stands in for the config's. */
    public Model load(Algorithm algorithm, int threads) {
        ThreadPool pool = new ThreadPool(threads);
        NetworkBackend backend = agentConfig.newBackend(pool);
        try {
            Model model = new Model(agentConfig, algorithm, backend, pool);
            state.restore(model);
            model.setSamples(samples);
            return model;
        } catch (RuntimeException e) {
            backend.close();
            pool.close();
            throw e;
        }
    }
}
