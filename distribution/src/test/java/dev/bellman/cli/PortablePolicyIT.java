package dev.bellman.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellman.api.InvalidInputException;
import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.space.Box;
import dev.bellman.api.space.Bytes;
import dev.bellman.api.space.Discrete;
import dev.bellman.api.space.RecordSpace;
import dev.bellman.api.space.Space;
import dev.bellman.core.Actor;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import dev.bellman.core.config.Spaces;
import dev.bellman.core.plugin.Catalog;
import dev.bellman.core.plugin.Kind;
import dev.bellman.core.plugin.Plugin;
import dev.bellman.core.policy.SavedPolicy;
import dev.bellman.records.Auction;
import dev.bellman.records.Loading;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs rl-runtime's jar alone, on the Java that BELLMAN_JAVA_17 names or else on this one, against {@link Policy}. */
class PortablePolicyIT {
    private static final int OBSERVATIONS = 10_000;
    private static final int PICTURES = 60;
    /** The two round differently, so they may break a tie differently. */
    private static final int MOST_TIES = 2;

    @TempDir
    Path folder;

    private final Map<String, List<Object>> expected = new LinkedHashMap<>();

    @Test
    void everyAlgorithmActsAsItsPolicy() throws Exception {
        Path log = folder.resolve("log.arrow");
        Rl.run(
                        "train",
                        "ppo",
                        "cartpole",
                        "--steps",
                        4096,
                        "--threads",
                        1,
                        "--set",
                        "eval={every_steps: 0, final_episodes: 1}",
                        "--out",
                        folder.resolve("run"))
                .text();
        Rl.run("eval", folder.resolve("run"), "--episodes", 20, "--set", "eval.epsilon=0.1", "--record", log)
                .text();
        for (Plugin<?> algorithm : Catalog.builtIn().all(Kind.ALGORITHM)) {
            List<String> refusals = new ArrayList<>();
            String id = algorithm.id();
            for (Pipeline<?, ?> pipeline : List.of(
                    Pipeline.of(id, "cartpole"),
                    Pipeline.of(id, "pendulum"),
                    Pipeline.of(id, "frozenlake"),
                    Pipeline.of(id, "cartpole").data(log))) {
                try {
                    add(id, pipeline);
                    break;
                } catch (InvalidInputException e) {
                    refusals.add(e.getMessage());
                }
            }
            assertThat(expected).as("%s", refusals).containsKey(id);
        }
        compare();
    }

    @Test
    void soDoRecordsMasksHistoriesMemoryAndSampling() throws Exception {
        add("sampled", Pipeline.of("ppo", "cartpole").set("eval.sample", true).set("eval.epsilon", 0.1));
        add(
                "gaussian",
                Pipeline.of("ppo", "pendulum")
                        .set("eval.sample", true)
                        .preprocess("normalize")
                        .preprocess("history"));
        add("squashed", Pipeline.of("sac", "heating").set("eval.sample", true).set("eval.epsilon", 0.1));
        add(
                "memory",
                Pipeline.of("ppo", "pendulum")
                        .set("algorithm.network.recurrent", "gru")
                        .preprocess("history")
                        .preprocess("history"));
        add("one-hot", Pipeline.of("dqn", "frozenlake").preprocess("one-hot").set("algorithm.quantiles", 4));
        add(
                "parts",
                Pipeline.of("ppo", PortablePolicyIT::loading)
                        .set("eval.sample", true)
                        .set("eval.epsilon", 0.05));
        add("combinations", Pipeline.of("dqn", () -> new Auction(6, true)));
        add("game", Pipeline.of("ppo", "tictactoe"));
        add("hidden-game", Pipeline.of("ppo", "kuhn-poker").set("eval.sample", true));
        add("pixels", Pipeline.of("ppo", "paddle").set("eval.sample", true).set("copies", 1));
        compare();
    }

    @Test
    void theJarIsSmall() throws IOException {
        assertThat(Files.size(jar())).isLessThan(200_000);
    }

    @SuppressWarnings("unchecked")
    private void add(String name, Pipeline<?, ?> pipeline) throws IOException {
        Path saved = folder.resolve(name + ".arrow");
        pipeline.set("threads", 1)
                .set("eval", Map.of("every_steps", 0, "final_episodes", 1, "step_limit", 5))
                .steps(name.equals("pixels") ? 8 : name.equals("q-learning") ? 20_000 : 400)
                .train()
                .policy()
                .save(saved);
        Rl.run("export", saved, "--out", folder.resolve(name + ".policy")).text();
        Spaces spaces = SavedPolicy.read(saved, Catalog.builtIn(), List.of())
                .agentConfig()
                .spaces();
        Rng random = new Rng(1);
        List<Object> observations = Stream.generate(() -> observation(spaces.observations(), random))
                .limit(spaces.observations() instanceof Bytes ? PICTURES : OBSERVATIONS)
                .toList();
        Class<Object> observationType = type(spaces.observations());
        Class<Object> actionType = type(spaces.actions());
        try (var out =
                new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(folder.resolve(name + ".in"))))) {
            out.writeObject(observationType);
            out.writeObject(actionType);
            out.writeBoolean(spaces.masked());
            out.writeObject(observations);
        }
        List<Object> actions = new ArrayList<>();
        try (Actor<Object, Object> actor =
                Policy.load(saved, observationType, actionType).newActor(PortableReplay.SEED)) {
            for (Object observation : observations) {
                int step = actions.size();
                if (step % PortableReplay.EPISODE_STEPS == 0) {
                    actor.reset();
                }
                if (!spaces.masked()) {
                    actions.add(PortableReplay.kept(actor.act(observation)));
                } else if (spaces.actions() instanceof Discrete) {
                    actions.add(actor.act(observation, action -> PortableReplay.isLegal(step, action)));
                } else {
                    actions.add(actor.actWithin(observation, action -> PortableReplay.isLegal(step, action)));
                }
            }
        }
        expected.put(name, actions);
    }

    private void compare() throws Exception {
        String home = Objects.requireNonNullElse(System.getenv("BELLMAN_JAVA_17"), System.getProperty("java.home"));
        List<String> command = new ArrayList<>(List.of(
                Path.of(home, "bin/java").toString(),
                "-cp",
                jar().toAbsolutePath().toString(),
                Path.of("src/test/java/dev/bellman/cli/PortableReplay.java")
                        .toAbsolutePath()
                        .toString()));
        command.addAll(expected.keySet());
        Process replay = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        assertThat(replay.inputReader().lines()).isEmpty();
        assertThat(replay.waitFor()).isZero();
        for (String name : expected.keySet()) {
            try (var in = new ObjectInputStream(
                    new BufferedInputStream(Files.newInputStream(folder.resolve(name + ".out"))))) {
                List<?> actual = (List<?>) in.readObject();
                List<Object> wanted = expected.get(name);
                long differences = IntStream.range(0, wanted.size())
                        .filter(i -> !same(actual.get(i), wanted.get(i)))
                        .count();
                System.out.printf("%s: %d of %d actions differ%n", name, differences, wanted.size());
                assertThat(wanted.stream().anyMatch(action -> !same(action, wanted.getFirst())))
                        .as("the actions of %s vary", name)
                        .isTrue();
                assertThat(differences).as(name).isLessThanOrEqualTo(MOST_TIES);
            }
        }
    }

    private static boolean same(Object a, Object b) {
        return switch (a) {
            case Float x -> Math.abs(x - (Float) b) <= 1e-4 * Math.max(1, Math.abs(x));
            case float[] x -> IntStream.range(0, x.length).allMatch(i -> same(x[i], ((float[]) b)[i]));
            case Map<?, ?> x -> x.keySet().stream().allMatch(key -> same(x.get(key), ((Map<?, ?>) b).get(key)));
            default -> a.equals(b);
        };
    }

    /** Some boxes have the largest float for no bound. */
    private static Object observation(Space<?> space, Rng random) {
        return space instanceof Box box ? Box.unbounded(box.shape().dims()).sample(random) : space.sample(random);
    }

    @SuppressWarnings("unchecked")
    private static Class<Object> type(Space<?> space) {
        return (Class<Object>)
                (space instanceof RecordSpace
                        ? Map.class
                        : space.sample(new Rng(0)).getClass());
    }

    @SuppressWarnings("unchecked") // Its records are not public.
    private static Environment<Object, Object> loading() {
        return (Environment<Object, Object>) (Environment<?, ?>) new Loading();
    }

    private static Path jar() throws IOException {
        try (Stream<Path> jars = Files.list(Path.of("target/bellman/lib"))) {
            return jars.filter(jar -> jar.getFileName().toString().startsWith("rl-runtime"))
                    .findFirst()
                    .orElseThrow();
        }
    }
}
