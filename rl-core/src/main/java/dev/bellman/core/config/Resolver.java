package dev.bellman.core.config;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.agent.AlgorithmProvider;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.BackendProvider;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.graph.NetworkProvider;
import dev.bellman.api.memory.MemoryProvider;
import dev.bellman.api.preprocess.PreprocessorProvider;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.plugin.Plugin;
import dev.bellman.core.policy.StartingPolicy;
import dev.bellman.core.record.InferredSpaces;
import dev.bellman.core.settings.Problems;
import dev.bellman.core.settings.Schema;
import dev.bellman.store.RunFolder;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.store.yaml.Value;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Turns what a user wrote into a configuration, or refuses it with every problem at once. From the lowest to the highest,
 * the layers are: defaults, the algorithm's recommendation, the environment's presets, what its name implies, the algorithm's
 * adaptations to the size of the run, and the user's.
 */
public final class Resolver {
    private final Catalog catalog;
    private final Problems problems = new Problems();
    private Layer user;
    private boolean lateRewards;

    private final List<Layer> below = new ArrayList<>();
    /** The policy that a stored run has written, if it has. */
    private Optional<Path> ownPolicy = Optional.empty();

    private Resolver(Catalog catalog, List<Layer> layers) {
        this.catalog = catalog;
        this.user = Sections.stack(catalog, layers);
    }

    /** The configuration of a new run. The user's layers come lowest first. */
    public static Configuration resolve(Catalog catalog, List<Layer> layers) {
        Resolver resolver = new Resolver(catalog, layers);
        resolver.below.addAll(Presets.layers(catalog, resolver.user, resolver.problems));
        return resolver.configuration(true);
    }

    /** The configuration of a stored run, which no preset or recommendation of a later release may change. */
    public static Configuration restore(Catalog catalog, List<Layer> layers) {
        return new Resolver(catalog, layers).configuration(false);
    }

    /** Likewise for the run in a folder, which then no longer needs the policy that it started from. */
    public static Configuration restore(Catalog catalog, List<Layer> layers, RunFolder folder) {
        Resolver resolver = new Resolver(catalog, layers);
        resolver.ownPolicy = Optional.of(folder.policy()).filter(Files::exists);
        return resolver.configuration(false);
    }

    /** The agent config for an environment that Bellman does not run: the user's own loop does. */
    public static AgentConfig resolve(Catalog catalog, List<Layer> layers, Spaces spaces, boolean lateRewards) {
        Resolver resolver = new Resolver(catalog, layers);
        resolver.lateRewards = lateRewards;
        resolver.below.addAll(Presets.ofAlgorithm(catalog, resolver.user));
        return resolver.adapted(resolver.agentConfig(Optional.of(spaces), false, true), OptionalInt.empty());
    }

    /** The agent config of a stored policy. */
    public static AgentConfig restore(Catalog catalog, List<Layer> layers, Spaces spaces, boolean modelled) {
        return new Resolver(catalog, layers).agentConfig(Optional.of(spaces), modelled, false);
    }

    /** Whether the chosen preset is one of the algorithm's own, which needs no environment. */
    public static boolean choosesAlgorithmPreset(Catalog catalog, List<Layer> layers) {
        return !Presets.ofAlgorithm(catalog, Sections.stack(catalog, layers)).isEmpty();
    }

    /** Whether the settings are those of a run on a log with no environment. It does not read the log. */
    public static boolean hasOnlyLog(Catalog catalog, List<Layer> layers) {
        return new Resolver(catalog, layers).hasOnlyLog();
    }

    /** The environment alone, with its common presets. */
    public static EnvironmentSpec environmentSpec(Catalog catalog, List<Layer> layers) {
        Resolver resolver = new Resolver(catalog, layers);
        resolver.below.addAll(Presets.layers(catalog, resolver.user, resolver.problems));
        Binder binder = resolver.binder();
        binder.run();
        Optional<PluginConfig<EnvironmentProvider<Record>>> choice = binder.required(Kind.ENVIRONMENT);
        resolver.problems.throwIfAny();
        EnvironmentSpec environmentSpec = EnvironmentSpec.probe(choice.orElseThrow(), binder.environmentFactory());
        environmentSpec.environments().close();
        return environmentSpec;
    }

    private Configuration configuration(boolean recommend) {
        Optional<RunSettings> early = binder().run();
        early.ifPresent(run -> checkLog(run.data(), learnsFromLog(), recommend));
        Optional<EnvironmentSpec> environmentSpec = hasOnlyLog()
                ? early.flatMap(this::withoutEnvironment)
                : binder().required(Kind.ENVIRONMENT)
                        .flatMap(choice -> attempt(() -> EnvironmentSpec.probe(choice, binder().environmentFactory())));
        Optional<EvalEnvironment> evalEnvironment = Optional.empty();
        try {
            evalEnvironment = environmentSpec.flatMap(this::evalEnvironment);
            evalEnvironment.map(EvalEnvironment::spec).or(() -> environmentSpec).ifPresent(this::anchorOpponent);
            AgentConfig agentConfig = agentConfig(
                    environmentSpec.map(EnvironmentSpec::spaces),
                    environmentSpec.filter(EnvironmentSpec::modelled).isPresent(),
                    recommend);
            return new Configuration(
                    environmentSpec.orElseThrow(),
                    recommend
                            ? adapted(agentConfig, environmentSpec.orElseThrow().stepLimit())
                            : agentConfig,
                    evalEnvironment);
        } catch (RuntimeException e) {
            environmentSpec.ifPresent(probed -> probed.environments().close());
            evalEnvironment.ifPresent(probed -> probed.spec().environments().close());
            throw e;
        }
    }

    private Optional<Plugin<AlgorithmProvider<Record>>> algorithm() {
        return Sections.name(user, Kind.ALGORITHM)
                .flatMap(name -> catalog.lookUp(Kind.ALGORITHM, name))
                .map(Catalog.Match::plugin);
    }

    private boolean learnsFromLog() {
        return algorithm().filter(plugin -> plugin.provider().learnsFromLog()).isPresent();
    }

    private boolean hasOnlyLog() {
        return learnsFromLog()
                && Sections.name(user, Kind.ENVIRONMENT)
                        .orElse(NoEnvironment.ID)
                        .equals(NoEnvironment.ID);
    }

    private void checkLog(DataSettings data, boolean offline, boolean isNew) {
        if (isNew && !offline && data.namesLog()) {
            String able = catalog.all(Kind.ALGORITHM).stream()
                    .filter(other -> other.provider().learnsFromLog())
                    .map(Plugin::id)
                    .collect(Collectors.joining(", "));
            algorithm()
                    .ifPresent(
                            plugin -> problems.add(
                                    plugin.id() + " learns by playing, and not from a log. These algorithms do: " + able
                                            + ". Then go on with --from. Or, to start a replay memory with the log, set prefill."));
        } else if (offline && !data.namesLog()) {
            problems.add(
                    algorithm().orElseThrow().id()
                            + " learns from a log: give one with --data FILE, or name a baseline to imitate with --set data.rule=NAME.");
        }
    }

    /** An opponent that is a run or a file is stored by its whole path, so that it is the same one from any folder. */
    private void anchorOpponent(EnvironmentSpec game) {
        String key = "eval.against";
        if (user.get(key).orElse(null) instanceof Value.Text given
                && !game.opponents().contains(given.text())) {
            // Unlike Path, File accepts any text.
            Stream.of(new File(given.origin().folder().toAbsolutePath().toFile(), given.text()), new File(given.text()))
                    .filter(File::exists)
                    .findFirst()
                    .ifPresent(file -> user = user.overriddenBy(
                            Layer.of(key, file.toPath().toAbsolutePath().normalize(), given.origin())));
        }
    }

    /** Takes the spaces and the words for actions from the starting policy, since another log may show others, or else from the log. */
    private Optional<EnvironmentSpec> withoutEnvironment(RunSettings run) {
        DataSettings data = run.data();
        if (data.rule().isPresent() || !binder().evalEnvironmentKeys().isEmpty()) {
            problems.add((data.rule().isPresent() ? "data.rule" : EvalEnvironment.KEY)
                    + " needs an environment, so name one after the algorithm.");
            return Optional.empty();
        }
        return data.file()
                .flatMap(file -> attempt(() -> run.from()
                        .map(from -> new StartingPolicy(ownPolicy.orElse(from)))
                        .map(policy -> new InferredSpaces(policy.spaces(), policy.actionLabels()))
                        .orElseGet(() -> InferredSpaces.of(file, data))))
                .map(inferred -> {
                    Origin origin = Origin.of("the log");
                    if (data.actionLabels().isEmpty()) {
                        user = user.overriddenBy(Layer.of("data.action_labels", inferred.actionLabels(), origin));
                    }
                    below.add(Layer.of("eval.every_steps", 0, origin));
                    return NoEnvironment.spec(inferred.spaces());
                });
    }

    /** Puts the settings that shape the policy which the run starts from under the user's own. */
    private void inherit(Path from, Plugin<AlgorithmProvider<Record>> algorithm) {
        List<String> keys = Sections.keys(catalog, Kind.ALGORITHM, user);
        attempt(() -> new StartingPolicy(from).settings())
                .ifPresent(stored -> user = Sections.stack(
                        catalog,
                        List.of(
                                algorithm
                                        .schema()
                                        .ifNotStored(Kind.ALGORITHM.key() + ".")
                                        .filter(StartingPolicy::shapesPolicy),
                                stored.filter(key -> !Sections.holds(Kind.ALGORITHM, key) || keys.contains(key)),
                                user)));
    }

    private Optional<EvalEnvironment> evalEnvironment(EnvironmentSpec training) {
        Binder binder = binder();
        return binder.evalEnvironment(training.choice())
                .flatMap(
                        choice -> attempt(() -> EvalEnvironment.probe(choice, binder.evalEnvironmentKeys(), training)));
    }

    private AgentConfig agentConfig(Optional<Spaces> spaces, boolean modelled, boolean recommend) {
        Optional<Plugin<AlgorithmProvider<Record>>> plugin = algorithm();
        Optional<Path> from =
                recommend && plugin.isPresent() ? binder().run().flatMap(RunSettings::from) : Optional.empty();
        from.ifPresent(path -> inherit(path, plugin.orElseThrow()));
        Binder early = binder();
        int before = problems.count();
        List<PluginConfig<PreprocessorProvider<Record>>> preprocessors = early.preprocessors();
        Optional<PluginConfig<NetworkProvider<Record>>> network = early.network();
        Optional<ObservationSpec> observationSpec = spaces.filter(_ -> problems.count() == before)
                .map(known -> new ObservationSpec(known, preprocessors, network));
        boolean takesRecords =
                plugin.filter(known -> known.provider().takesRecordActions()).isPresent();
        Optional<Task> task = observationSpec.flatMap(known -> attempt(() -> known.task(1, modelled, takesRecords)));
        if (task.isPresent() && plugin.isPresent() && fits(plugin.get(), task.get()) && recommend) {
            if (lateRewards) {
                below.addFirst(Layer.parse(
                        plugin.get().provider().recommendForLateRewards(task.get()),
                        Origin.of("recommended by " + plugin.get().id() + " for late rewards")));
            }
            below.addFirst(Layer.parse(
                    plugin.get().provider().recommend(task.get()),
                    Origin.of("recommended by " + plugin.get().id())));
            from.ifPresent(_ -> below.add(Layer.parse(
                    plugin.get().provider().recommendForFineTuning(task.get()),
                    Origin.of("recommended by " + plugin.get().id() + " for fine-tuning"))));
        }
        if (plugin.isPresent() && !recommend) {
            below.addFirst(Schema.of(RunSettings.class).ifNotStored(""));
            below.addFirst(plugin.get().schema().ifNotStored(Kind.ALGORITHM.key() + "."));
        }
        Binder binder = binder();
        Optional<PluginConfig<AlgorithmProvider<Record>>> algorithm = binder.required(Kind.ALGORITHM);
        Optional<PluginConfig<BackendProvider<Record>>> backend = binder.required(Kind.BACKEND);
        Optional<RunSettings> run = binder.run();
        Optional<PluginConfig<MemoryProvider<Record>>> memory = binder.required(Kind.MEMORY);
        problems.throwIfAny();
        return new AgentConfig(
                observationSpec.orElseThrow(),
                algorithm.orElseThrow(),
                memory.orElseThrow(),
                backend.orElseThrow(),
                run.orElseThrow(),
                modelled);
    }

    /** The agent config with the changes that its algorithm asks for in a run of this size, in the settings that the user did not give. */
    private AgentConfig adapted(AgentConfig agentConfig, OptionalInt stepLimit) {
        String yaml = agentConfig
                .algorithm()
                .make((provider, settings) -> provider.adapt(
                        settings, agentConfig.task(), agentConfig.run().budget(0, stepLimit)));
        below.add(Layer.parse(
                yaml, Origin.of("adapted by " + agentConfig.algorithm().id())));
        Optional<PluginConfig<AlgorithmProvider<Record>>> algorithm = binder().required(Kind.ALGORITHM);
        problems.throwIfAny();
        return new AgentConfig(
                agentConfig.observationSpec(),
                algorithm.orElseThrow(),
                agentConfig.memory(),
                agentConfig.backend(),
                agentConfig.run(),
                agentConfig.modelled());
    }

    private boolean fits(Plugin<AlgorithmProvider<Record>> algorithm, Task task) {
        Optional<String> misfit = misfit(algorithm.provider(), task);
        misfit.ifPresent(reason -> {
            String others = catalog.all(Kind.ALGORITHM).stream()
                    .filter(other -> other.provider().learnsFromLog()
                            == algorithm.provider().learnsFromLog())
                    .filter(other -> misfit(other.provider(), task).isEmpty())
                    .map(Plugin::id)
                    .collect(Collectors.joining(", "));
            problems.add(algorithm.id() + " cannot work on "
                    + Sections.name(user, Kind.ENVIRONMENT).orElse("this environment") + ": " + reason
                    + (others.isEmpty() ? "." : ". These algorithms can: " + others + "."));
        });
        return misfit.isEmpty();
    }

    private static Optional<String> misfit(AlgorithmProvider<?> provider, Task task) {
        Task seen = provider.takesRecordActions() ? task : task.flattened();
        if (seen.actions() instanceof RecordSpace && !provider.takesRecordActions()) {
            return Optional.of(
                    "it takes a record action only if that is all real numbers, or has no real number and at most "
                            + ActionParts.MOST_CHOICES + " combinations");
        }
        return provider.misfit(seen);
    }

    private Binder binder() {
        Map<String, String> defaults = new HashMap<>(Map.of(Kind.MEMORY.key(), "uniform"));
        catalog.all(Kind.BACKEND).stream()
                .max(Comparator.comparingInt(plugin -> plugin.provider().preference()))
                .ifPresent(plugin -> defaults.put(Kind.BACKEND.key(), plugin.id()));
        List<Layer> layers = new ArrayList<>(below);
        layers.addFirst(Layer.of(Value.of(defaults, Origin.of("default"))));
        Layer given = Sections.stack(catalog, layers);
        return new Binder(catalog, Sections.stack(catalog, List.of(given, user)), problems);
    }

    private <T> Optional<T> attempt(Supplier<T> step) {
        try {
            return Optional.of(step.get());
        } catch (InvalidInputException e) {
            problems.add(String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }
}
