package dev.bellman.core;

import com.google.inject.Module;
import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.agent.Algorithm;
import dev.bellman.api.agent.Learner;
import dev.bellman.api.agent.Task;
import dev.bellman.api.backend.NetworkBackend;
import dev.bellman.api.env.Constrained;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.Masked;
import dev.bellman.api.env.Simulation;
import dev.bellman.api.env.SimulationEnvironment;
import dev.bellman.api.graph.Network;
import dev.bellman.api.memory.Horizon;
import dev.bellman.api.memory.ReplayMemory;
import dev.bellman.api.plugin.Provider;
import dev.bellman.api.preprocess.Preprocessor;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.core.config.EvalEnvironment;
import dev.bellman.core.config.Resolver;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.event.Listener;
import dev.bellman.core.event.Progress;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.run.OutputDirectory;
import dev.bellman.core.run.Runner;
import dev.bellman.core.session.LateRewards;
import dev.bellman.core.session.StreamState;
import dev.bellman.store.RunFolder;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An algorithm, an environment and all that goes between them. Each method changes this pipeline and returns it, and a later
 * setting overrides an earlier one. Nothing is checked until it runs, and then all problems come at once.
 *
 * {@snippet :
 * Result<float[], Integer> result = Pipeline.of("ppo", Warehouse::new).steps(200_000).seed(1).train();
 * int order = result.policy().act(observation);
 * }
 *
 * @param <O> an observation, as the environment gives it
 * @param <A> an action
 */
public final class Pipeline<O, A> {
    private static final Origin JAVA = Origin.of("given in Java");

    private final List<Layer> layers = new ArrayList<>();
    private final List<Object> preprocessors = new ArrayList<>();
    private final List<Module> modules = new ArrayList<>();
    private final List<Listener> listeners = new ArrayList<>(List.of(new LoggedNotices()));
    private final Map<String, Function<Object, Object>> baselines = new TreeMap<>();
    private Catalog catalog = Catalog.builtIn();
    private OutputDirectory output = new OutputDirectory.Nowhere();
    private BooleanSupplier interrupted = () -> false;
    private boolean mayResume;
    private @Nullable LateRewards late;

    private Pipeline() {}

    /** An algorithm on an environment of one's own. The factory makes a new copy each time. */
    public static <O, A> Pipeline<O, A> of(String algorithm, Supplier<? extends Environment<O, A>> environment) {
        return Pipeline.<O, A>of(algorithm)
                .use(Kind.ENVIRONMENT, new InlineProviders.OwnEnvironment("own-environment", environment));
    }

    /** An algorithm on a simulator that owns its loop. {@link SimulationEnvironment} offers more, such as masks. */
    public static <O, A> Pipeline<O, A> of(
            String algorithm, Space<O> observations, ActionSpace<A> actions, Simulation<O, A> simulation) {
        return of(algorithm, () -> SimulationEnvironment.of(observations, actions, simulation));
    }

    /** An algorithm on an environment that a provider offers, both by the names that {@code rl list} shows. */
    public static <O, A> Pipeline<O, A> of(String algorithm, String environment) {
        return Pipeline.<O, A>of(algorithm).set(Kind.ENVIRONMENT.key(), environment);
    }

    /** An algorithm with no environment yet, as for a {@link #session}. */
    public static <O, A> Pipeline<O, A> of(String algorithm) {
        return new Pipeline<O, A>().set(Kind.ALGORITHM.key(), algorithm);
    }

    /** A pipeline with no settings: to read a {@link #config} file, to {@link #resume} a run or to {@link #load} a policy. */
    public static <O, A> Pipeline<O, A> create() {
        return new Pipeline<>();
    }

    /** Sets a key, as {@code --set} does. The value is a number, text, a boolean, a schedule, a path, a list or a map. */
    public Pipeline<O, A> set(String key, @Nullable Object value) {
        return add(Layer.of(key, value, JAVA));
    }

    /** Takes the settings of a file, as {@code --config} does. */
    public Pipeline<O, A> config(Path file) {
        return add(Layer.read(file));
    }

    public Pipeline<O, A> seed(long seed) {
        return set("seed", seed);
    }

    /** Trains for this many agent steps, rather than to the pass mark or the budget. */
    public Pipeline<O, A> steps(long steps) {
        return set("steps", steps);
    }

    /** Stores the run in a folder that is missing or empty. Without this, nothing is written. */
    public Pipeline<O, A> out(Path folder) {
        output = new OutputDirectory.Folder(folder);
        mayResume = false;
        return this;
    }

    /** Like {@link #out}, but if the folder holds a run, {@link #session} or {@link #train} carries it on from its last checkpoint. */
    public Pipeline<O, A> resumeOrStart(Path folder) {
        out(folder).mayResume = true;
        return this;
    }

    /** As {@link #lateRewards(int, double)}, where a reward that does not come is 0. */
    public Pipeline<O, A> lateRewards(int deadlineSteps) {
        return lateRewards(deadlineSteps, 0);
    }

    /**
     * Lets each decision of a session wait for {@link Session#reward}, while the session takes up to {@code deadlineSteps} more steps
     * over all its streams. After that it gets {@code ifMissing} instead, which should be a bad reward if slow outcomes are bad.
     */
    public Pipeline<O, A> lateRewards(int deadlineSteps, double ifMissing) {
        late = new LateRewards(deadlineSteps, ifMissing);
        return this;
    }

    /** Adds a preprocessor to the end of the chain. The first one added replaces those of any preset or file. */
    public Pipeline<O, A> preprocess(String id) {
        return preprocess(id, Map.of());
    }

    /** Likewise, with its settings. */
    public Pipeline<O, A> preprocess(String id, Map<String, ?> settings) {
        Map<String, Object> entry = new TreeMap<>(settings);
        entry.put("id", id);
        preprocessors.add(entry);
        return set(Kind.PREPROCESSOR.key(), preprocessors);
    }

    /** Likewise, with a preprocessor of one's own. The factory makes a new one each time, for the space that comes in. */
    public Pipeline<O, A> preprocess(Function<Space<?>, Preprocessor<?, ?>> factory) {
        String id = "own-preprocessor-" + (preprocessors.size() + 1);
        return provider(new InlineProviders.OwnPreprocessor(id, factory)).preprocess(id);
    }

    /** Replaces the trunk of the algorithm's network, or {@link Network#ofHead its heads}, or both. */
    public Pipeline<O, A> network(Network network) {
        return use(Kind.NETWORK, new InlineProviders.OwnNetwork("own-network", network));
    }

    /** Replaces the replay memory, for algorithms that have one. */
    public Pipeline<O, A> memory(BiFunction<Task, Horizon, ReplayMemory> factory) {
        return use(Kind.MEMORY, new InlineProviders.OwnMemory("own-memory", factory));
    }

    /**
     * Adds a hand-written rule, which is scored on the same episodes as the trained policy. It gives a legal action for an
     * observation. It is called on the thread that trains, for several episodes in turn, so it must not remember earlier calls.
     */
    @SuppressWarnings("unchecked") // It is given only the environment's observations.
    public Pipeline<O, A> baseline(String name, Function<? super O, ? extends A> rule) {
        baselines.put(name, observation -> rule.apply((O) observation));
        return this;
    }

    /** Starts from the policy of a run or a policy file, with its network's settings and its statistics, as {@code --from} does. */
    public Pipeline<O, A> startFrom(Path runOrPolicy) {
        return set("from", runOrPolicy);
    }

    /** Learns from a log, as {@code --data} does: a CSV, Parquet or Arrow file, or a folder of them. */
    public Pipeline<O, A> data(Path log) {
        return set("data.file", log);
    }

    /** Learns from the play of a {@link #baseline}, or of one that the environment offers, in place of a log. */
    public Pipeline<O, A> imitate(String baseline) {
        return set("data.rule", baseline);
    }

    /** Likewise from this rule, which becomes the baseline {@code rule}. */
    public Pipeline<O, A> imitate(Function<? super O, ? extends A> rule) {
        return baseline("rule", rule).imitate("rule");
    }

    /** Scores and picks policies on another environment with the same spaces, such as one of held-out days. */
    public Pipeline<O, A> evaluateOn(Supplier<? extends Environment<O, A>> environment) {
        String id = "own-eval-environment";
        return provider(new InlineProviders.OwnEnvironment(id, environment)).set(EvalEnvironment.KEY, id);
    }

    /** Makes a provider available by its id, with no services file. */
    public Pipeline<O, A> provider(Provider<?> provider) {
        catalog = catalog.with(provider);
        return this;
    }

    /** Makes available the providers in a jar, or in a folder of jars, as {@code --plugins} does. */
    public Pipeline<O, A> plugin(Path jarOrFolder) {
        catalog = catalog.withPlugin(jarOrFolder);
        return this;
    }

    /** Overrides the run's Guice bindings of {@link Algorithm}, {@link Learner} or {@link NetworkBackend}. */
    public Pipeline<O, A> module(Module module) {
        modules.add(module);
        return this;
    }

    public Pipeline<O, A> listener(Listener listener) {
        listeners.add(listener);
        return this;
    }

    /** Hears of progress up to ten times a second. */
    public Pipeline<O, A> onProgress(Consumer<Progress> consumer) {
        return stopWhen(progress -> {
            consumer.accept(progress);
            return false;
        });
    }

    /** Ends training, as if its budget were spent, once progress meets the condition. */
    public Pipeline<O, A> stopWhen(Predicate<Progress> condition) {
        return listener(new Listener() {
            private boolean met;

            @Override
            public void started(Start start) {
                met = false;
            }

            @Override
            public void progress(Progress progress) {
                met |= condition.test(progress);
            }

            @Override
            public boolean shouldStop() {
                return met;
            }
        });
    }

    /** Once the condition holds, does what Ctrl-C does: writes a checkpoint and throws {@link RunInterruptedException}. */
    public Pipeline<O, A> interruptWhen(BooleanSupplier condition) {
        interrupted = condition;
        return this;
    }

    /** Trains on the caller's thread. Throws {@link BellmanException}, or {@link InvalidInputException} for bad settings. */
    public Result<O, A> train() {
        if (resumes()) {
            return resume(out().orElseThrow());
        }
        requireNoLateRewards();
        return Result.of(runner().train(Resolver.resolve(catalog, layers), output), modules);
    }

    /** Carries a stored run on, with this pipeline's settings over the run's own. */
    public Result<O, A> resume(Path run) {
        requireNoLateRewards();
        if (out().filter(path -> !path.toAbsolutePath()
                        .normalize()
                        .equals(run.toAbsolutePath().normalize()))
                .isPresent()) {
            throw new InvalidInputException("A run is resumed in its own folder, so out cannot name another than " + run
                    + ". To keep it as it is, resume a copy of it.");
        }
        return Result.of(runner().resume(catalog, run, layers), modules);
    }

    /** Loads a policy file or a run's policy, with this pipeline's own providers and plugins, and its settings over the policy's. */
    public Policy<O, A> load(Path path) {
        Policy<O, A> policy = Policy.read(path, catalog, layers, modules);
        // A file names no class, so records come from the environment if there is one, and are otherwise maps.
        boolean hasEnvironment = layers.stream()
                .anyMatch(layer -> layer.get(Kind.ENVIRONMENT.key()).isPresent());
        return policy.hasRecords() && hasEnvironment
                ? policy.in(Resolver.environmentSpec(catalog, layers).spaces())
                : policy;
    }

    /** Starts learning in a loop that the caller owns. A setting that needs Bellman to run the environment is refused. */
    public <P, B> Session<P, B> session(Space<P> observations, ActionSpace<B> actions) {
        return session(new Spaces(observations, actions, false), null, null);
    }

    /** Likewise, with masks: {@code legal} is asked about the simulator's present state at each start and observation. */
    public <P> Session<P, Integer> session(Space<P> observations, Discrete actions, Masked legal) {
        return session(new Spaces(observations, actions, true), legal, null);
    }

    /** Likewise for record actions: {@code legal} is asked about the simulator's present state at each start, observation and action. */
    public <P, B> Session<P, B> session(Space<P> observations, RecordSpace<B> actions, Constrained<B> legal) {
        return session(new Spaces(observations, actions, true), null, legal);
    }

    private <P, B> Session<P, B> session(Spaces spaces, @Nullable Masked masked, @Nullable Constrained<B> constraints) {
        if (!baselines.isEmpty()) {
            throw new InvalidInputException(
                    "A session cannot score baselines: the caller runs its environment. Leave them out, or use train().");
        }
        SessionSettings settings = SessionSettings.resolve(catalog, layers, spaces, out(), resumes(), late != null);
        return new Session<>(settings, new StreamState(spaces, masked, constraints), runner(), late);
    }

    private boolean resumes() {
        return mayResume
                && out().filter(path -> Files.exists(new RunFolder(path).config()))
                        .isPresent();
    }

    private void requireNoLateRewards() {
        if (late != null) {
            throw new InvalidInputException(
                    "Only a session takes late rewards. Leave out lateRewards, or use session().");
        }
    }

    private Optional<Path> out() {
        return output instanceof OutputDirectory.Folder(Path path) ? Optional.of(path) : Optional.empty();
    }

    private Runner runner() {
        return new Runner(modules, listeners, interrupted, Map.copyOf(baselines));
    }

    private Pipeline<O, A> use(Kind<?> kind, Provider<?> provider) {
        return provider(provider).set(kind.key(), provider.id());
    }

    private Pipeline<O, A> add(Layer layer) {
        layers.add(layer);
        return this;
    }
}
