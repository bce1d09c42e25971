package dev.bellman.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import dev.bellman.api.agent.Transitions;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.api.env.Step;
import dev.bellman.api.graph.Activation;
import dev.bellman.api.graph.Network;
import dev.bellman.api.plugin.NoSettings;
import dev.bellman.api.space.ActionParts;
import dev.bellman.api.space.ActionSpace;
import dev.bellman.api.space.Size;
import dev.bellman.api.space.Space;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import dev.bellman.core.Result;
import dev.bellman.core.Session;
import dev.bellman.core.config.AgentConfig;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.policy.Model;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.core.record.Recorder;
import dev.bellman.core.run.StoredRun;
import dev.bellman.nn.Categorical;
import dev.bellman.nn.Layers;
import dev.bellman.pipeline.Workshop;
import dev.bellman.store.yaml.Layer;
import dev.bellman.store.yaml.Origin;
import dev.bellman.tools.check.Checker;
import dev.bellman.tools.check.Fault;
import dev.bellman.tools.export.Export;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordsTest {
    record Yard(
            Loading.Clock clock,
            @Size(max = 200) List<Loading.Parcel> waiting,
            @Size(max = 4) List<Loading.Van> vans) {}

    @TempDir
    static Path shared;

    @TempDir
    Path folder;

    private static Result<Loading.Depot, Loading.Load> trained;

    @BeforeAll
    static void train() {
        trained = Pipeline.of("ppo", Loading::new)
                .seed(1001)
                .steps(20_000)
                .out(shared.resolve("run"))
                .train();
    }

    @Test
    void ppoLearnsTwoPicksAndANumberUnderAJointConstraint() {
        assertThat(trained.meanReturn()).isGreaterThan(3.4);
    }

    @Test
    void aPolicyLoadsByItsRecordsAndServesLongerListsThanItHasSeen() {
        Policy<Yard, Loading.Load> policy = Policy.load(shared.resolve("run"), Yard.class, Loading.Load.class);
        Loading loading = new Loading(60);
        double total = 0;
        for (int seed = 0; seed < 100; seed++) {
            Loading.Depot depot = loading.reset(seed);
            total += loading.reward(policy.actWithin(new Yard(depot.clock(), depot.waiting(), depot.vans()), loading));
        }
        assertThat(total / 100).isGreaterThan(0.75);
        assertThat(Pipeline.of("ppo", Loading::new)
                        .load(shared.resolve("run"))
                        .actWithin(new Loading().reset(1), _ -> true))
                .isInstanceOf(Loading.Load.class);
        assertThatThrownBy(() -> Policy.load(shared.resolve("run"), Loading.Clock.class, Loading.Load.class))
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContaining("waiting[up to 12]");
        assertThatThrownBy(() -> trained.policy().act(loading.reset(0))).hasMessageContaining("actWithin");
    }

    @Test
    void shufflingAListOnlyShufflesThePicksProbabilitiesAndPaddingChangesNothing() {
        Loading.Depot depot = new Loading(12).reset(3);
        List<Loading.Parcel> parcels = depot.waiting();
        double[] plain = probabilities(Space.of(Loading.Depot.class), depot, parcels.size());
        double[] reversed = probabilities(
                Space.of(Loading.Depot.class),
                new Loading.Depot(
                        depot.clock(), parcels.reversed(), depot.vans().reversed()),
                parcels.size());
        assertThat(IntStream.range(0, plain.length)
                        .mapToDouble(i -> reversed[plain.length - 1 - i])
                        .toArray())
                .containsExactly(plain, within(1e-5));
        assertThat(probabilities(Space.of(Yard.class), new Yard(depot.clock(), parcels, depot.vans()), parcels.size()))
                .containsExactly(plain, within(1e-5));
        assertThat(Arrays.stream(plain).max().orElseThrow()).isGreaterThan(2.0 / plain.length);
    }

    @ParameterizedTest
    @CsvSource({"dqn, false", "dqn, true", "pqn, false", "reinforce, true", "a2c, true", "ppo, false"})
    void learnsResumesAndExportsSpacesBuiltAtRunTime(String algorithm, boolean withFee) {
        Supplier<Pipeline<Map<String, Object>, Map<String, Object>>> pipeline =
                () -> Pipeline.of(algorithm, () -> new Auction(20, withFee)).seed(1001);
        long steps = algorithm.equals("a2c") ? 30_000 : 10_000;
        pipeline.get().steps(steps).out(folder.resolve("run")).train();
        Result<?, ?> resumed =
                pipeline.get().steps(steps + 1000).set("threads", 1).resume(folder.resolve("run"));
        assertThat(resumed.meanReturn()).isGreaterThan(2.6);

        assertThat(resumed.weightsSha256())
                .isEqualTo(pipeline.get()
                        .config(folder.resolve("run/config.yaml"))
                        .train()
                        .weightsSha256());
        assertThat(export(folder.resolve("run")).outputs()).containsEntry("action/bidder", "int32[batch]");
    }

    @Test
    void anExportNamesItsInputsAndOutputsByField() {
        Export export = export(shared.resolve("run"));
        assertThat(export.inputs())
                .contains(
                        entry("observation/clock.forecast", "float32[batch, 3]"),
                        entry("observation/waiting/length", "int32[batch]"),
                        entry("observation/waiting.zone", "int32[batch, 12]"),
                        entry("action_mask/van", "uint8[batch, 4]"));
        assertThat(export.outputs().keySet())
                .startsWith("action/parcel", "action/van", "action/haste")
                .contains("probabilities/van", "mean/haste");
        assertThat(export.metadata()).containsEntry("labels/observation/waiting.zone", "NORTH,SOUTH");
    }

    @Test
    void aRecurrentPolicyLearnsAndExportsRecords() {
        Result<?, ?> result = Pipeline.of("ppo", Loading::new)
                .set("algorithm.network", Map.of("recurrent", "gru", "sequence_steps", 4))
                .seed(1001)
                .steps(4096)
                .out(folder.resolve("run"))
                .train();
        assertThat(result.meanReturn()).isGreaterThan(2);
        assertThat(export(folder.resolve("run")).outputs()).containsKeys("action/van", "next_state");
    }

    @Test
    void trainsOnTheOnnxBackend() {
        assertThat(Pipeline.of("ppo", () -> new Auction(8, true))
                        .seed(1001)
                        .set("backend", "onnx")
                        .steps(10_000)
                        .train()
                        .meanReturn())
                .isGreaterThan(2.6);
    }

    @Test
    void aRecordingPrefillsAMemory() throws IOException {
        Supplier<Auction> auction = () -> new Auction(8, true);
        EnvironmentProvider<NoSettings> provider = provider(auction);
        Pipeline.of("ppo", "auction")
                .provider(provider)
                .steps(100)
                .out(folder.resolve("run"))
                .train();
        Path file = folder.resolve("play.arrow");
        try (StoredRun run = new StoredRun(
                        Catalog.builtIn().with(provider),
                        folder.resolve("run"),
                        false,
                        List.of(Layer.parse("eval: {epsilon: 1, final_episodes: 700}", Origin.of("test"))),
                        _ -> {});
                FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                Recorder recorder =
                        new Recorder(run.configuration().agentConfig().spaces(), channel)) {
            run.evaluate(Optional.of(recorder), () -> false);
            recorder.finish();
        }
        Result<?, ?> result = Pipeline.of("dqn", auction)
                .seed(1001)
                .set("prefill", file)
                .set("algorithm.warmup_steps", 0)
                .set("algorithm.updates_per_round", 200)
                .steps(20)
                .train();
        assertThat(result.meanReturn()).isGreaterThan(2.4);
    }

    @Test
    void aSessionTakesRecords() {
        Loading loading = new Loading();
        try (Session<Loading.Depot, Loading.Load> session = Pipeline.of("ppo")
                .seed(1001)
                .session(loading.observationSpace(), ActionSpace.of(Loading.Load.class), loading)) {
            double late = 0;
            for (int episode = 0; episode < 10_000; episode++) {
                session.start(loading.reset(episode));
                Step<Loading.Depot> step = loading.step(session.act());
                session.observe(new Step<>(step.observation(), step.reward(), true));
                late += episode >= 9500 ? step.reward() / 500 : 0;
            }
            assertThat(late).isGreaterThan(0.5);
        }
    }

    @Test
    void anAlgorithmThatCannotTakeTheActionIsRefusedByName() {
        assertThatThrownBy(() -> Pipeline.of("dqn", Loading::new).train())
                .isInstanceOf(InvalidInputException.class)
                .hasMessageContainingAll("dqn cannot work", "record action", "ppo");
    }

    @Test
    void aListPastItsSizeNamesItsPath() {
        assertThatThrownBy(() -> Pipeline.of("ppo", () -> new Loading(40)).train())
                .isInstanceOf(BellmanException.class)
                .hasMessageMatching("(?s).*waiting has \\d+ elements, and its @Size allows 12.*");
        assertThat(Checker.check(() -> new Loading(40)).faults().get(Fault.OBSERVATION_OUTSIDE_SPACE))
                .contains("waiting has");
        assertThat(Checker.check(Loading::new).faults()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ppo", "dqn", "pqn"})
    void aListMayBeEmptyOnlyWhenItsEpisodeEnds(String algorithm) {
        Function<Integer, Pipeline<?, ?>> draining = limit -> Pipeline.of(algorithm, Endless::new)
                .set("step_limit", limit)
                .set("eval.final_episodes", 2)
                .steps(1200);
        assertThat(draining.apply(15).train().evaluation().meanLength()).isEqualTo(15);
        assertThatThrownBy(() -> draining.apply(16).train())
                .hasMessageContaining("job must pick from jobs, which is empty, though the episode has not ended");
    }

    @Test
    void aUserReplacesTheHeadsOrTheTrunk() {
        Set<String> heads = new TreeSet<>();
        Network.Head head = (parameters, features, width) -> {
            heads.add(parameters.prefix());
            return Optional.of(Layers.uniform().dense(parameters.child("own"), features, width, Activation.IDENTITY));
        };
        Network trunk = (parameters, flat) -> Layers.uniform().dense(parameters, flat, 16, Activation.RELU);
        for (Network network : List.of(Network.ofHead(head), trunk.withHead(head))) {
            assertThat(Pipeline.of("ppo", () -> new Auction(8, false))
                            .network(network)
                            .seed(1001)
                            .steps(4096)
                            .train()
                            .meanReturn())
                    .isGreaterThan(2.7);
        }
        assertThat(heads).containsExactly("agent/policy/parts/bidder/head/", "agent/value/head/");
    }

    /** A workshop that does not say when its jobs are done. */
    private record Endless(Workshop inner) implements Environment<Workshop.Queue, Workshop.Next> {
        Endless() {
            this(new Workshop());
        }

        @Override
        public Space<Workshop.Queue> observationSpace() {
            return inner.observationSpace();
        }

        @Override
        public ActionSpace<Workshop.Next> actionSpace() {
            return inner.actionSpace();
        }

        @Override
        public Workshop.Queue reset(long seed) {
            return inner.reset(seed);
        }

        @Override
        public Step<Workshop.Queue> step(Workshop.Next next) {
            Step<Workshop.Queue> step = inner.step(next);
            return new Step<>(step.observation(), step.reward(), false);
        }
    }

    private Export export(Path run) {
        return Export.write(
                Catalog.builtIn(),
                SavedPolicy.read(run.resolve("policy.arrow"), Catalog.builtIn(), List.of()),
                folder.resolve("policy.onnx"));
    }

    /** Of the first pick, with every parcel legal. */
    private static <T> double[] probabilities(Space<T> space, T observation, int count) {
        SavedPolicy saved = SavedPolicy.read(shared.resolve("run/policy.arrow"), Catalog.builtIn(), List.of());
        AgentConfig config =
                saved.agentConfig().withSpaces(new Spaces(space, ActionSpace.of(Loading.Load.class), true));
        try (Model model = new SavedPolicy(config, saved.state()).load(1)) {
            Transitions step = Transitions.allocate(config.task().withCopies(1));
            space.write(observation, step.observations(), 0);
            ActionParts parts = config.task().parts().orElseThrow();
            List<double[]> found = new ArrayList<>();
            model.compile(1)
                    .act(
                            step.observations(),
                            step.masks(),
                            step.actions(),
                            (row, part) ->
                                    parts.writeMask(part, step.observations(), step.actions(), row, null, step.masks()),
                            _ -> true,
                            (distribution, row, part, masks, actions) -> {
                                distribution.mode(row, masks, actions);
                                if (part == 0) {
                                    found.add(((Categorical) distribution).probabilities(row, masks, true));
                                }
                            });
            return Arrays.copyOf(found.getFirst(), count);
        }
    }

    private static EnvironmentProvider<NoSettings> provider(Supplier<Auction> auction) {
        return new EnvironmentProvider<>() {
            @Override
            public String id() {
                return "auction";
            }

            @Override
            public String description() {
                return "An auction";
            }

            @Override
            public Class<NoSettings> settings() {
                return NoSettings.class;
            }

            @Override
            public Environment<?, ?> create(NoSettings settings) {
                return auction.get();
            }
        };
    }
}
