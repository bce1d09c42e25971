package dev.bellman.learning;

import dev.bellman.api.Rng;
import dev.bellman.api.env.Environment;
import dev.bellman.api.env.EnvironmentProvider;
import dev.bellman.core.Pipeline;
import dev.bellman.core.Policy;
import dev.bellman.core.Result;
import dev.bellman.core.Session;
import dev.bellman.core.event.BaselineScore;
import dev.bellman.core.settings.Settings;
import dev.bellman.env.cartpole.CartPole;
import dev.bellman.env.frozenlake.FrozenLakeProvider;
import dev.bellman.env.operations.BinPackingProvider;
import dev.bellman.env.operations.DispatchProvider;
import dev.bellman.env.operations.Heating;
import dev.bellman.env.operations.SupplyChainProvider;
import dev.bellman.env.pendulum.Pendulum;
import dev.bellman.pipeline.Workshop;
import dev.bellman.records.Auction;
import dev.bellman.records.Loading;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The tasks that defaults are chosen on, and some that are left out to check the choice. Each is trained for a fixed number of steps with
 * no preset, and the last policy is scored: 0 is random play, and 1 the task's pass mark, best return or rule.
 */
final class Suite {
    /** A {@code reference} of NaN stands for the task's rule. */
    record Entry(String name, Supplier<Environment<?, ?>> environment, long steps, double reference) {
        @SuppressWarnings({"unchecked", "rawtypes"})
        double score(String algorithm, Map<String, Object> settings, long seed) {
            Pipeline<?, ?> pipeline = Pipeline.of(algorithm, (Supplier) environment);
            settings.forEach(pipeline::set);
            Result<?, ?> result = pipeline.seed(seed)
                    .steps(steps)
                    .set("threads", 1)
                    .set("eval.every_steps", 0)
                    .set("eval.final_episodes", 100)
                    .train();
            return normalize(result, result.meanReturn());
        }

        /** The score of a session that the task's loop calls for as many steps, and then that of {@code train()}, on the same episodes. */
        @SuppressWarnings("unchecked")
        double[] scoreSessionAndTrain(String algorithm, long seed) {
            Environment<Object, Object> task = (Environment<Object, Object>) environment.get();
            Result<Object, Object> result = Pipeline.of(
                            algorithm, () -> (Environment<Object, Object>) environment.get())
                    .seed(seed)
                    .steps(steps)
                    .set("threads", 1)
                    .set("eval.every_steps", 0)
                    .set("eval.final_episodes", 100)
                    .train();
            Pipeline<?, ?> pipeline =
                    Pipeline.of(algorithm).seed(seed).steps(steps).set("threads", 1);
            Policy<Object, Object> policy;
            try (Session<Object, Object> session = Sessions.open(pipeline, task)) {
                for (long episode = 0; !session.isDone(); episode++) {
                    Sessions.play(session, task, Rng.derive(seed, episode));
                }
                policy = session.policy();
            }
            return new double[] {
                normalize(result, Sessions.meanReturn(policy, task)),
                normalize(result, Sessions.meanReturn(result.policy(), task))
            };
        }

        private double normalize(Result<?, ?> result, double meanReturn) {
            double random = result.baseline(BaselineScore.RANDOM).evaluation().meanReturn();
            double best = Double.isNaN(reference)
                    ? result.baseline("rule").evaluation().meanReturn()
                    : reference;
            return (meanReturn - random) / (best - random);
        }
    }

    static final List<Entry> CHOSEN_ON = List.of(
            new Entry("cartpole", CartPole::new, 30_000, 500),
            new Entry(
                    "cartpole, observations x 1000, rewards x 0.001",
                    () -> new Rescaled<>(new CartPole(), 1e3, 1e-3),
                    30_000,
                    0.5),
            new Entry("pendulum", Pendulum::new, 150_000, -150),
            new Entry("acrobot", Acrobot::new, 50_000, -85),
            new Entry("market", Market::new, 30_000, 14.7),
            new Entry("drone", Drone::new, 50_000, -5),
            new Entry("grid", Grid::new, 40_000, 1),
            new Entry("heating", () -> new Heating(Heating.Season.WINTER, 0.3), 400_000, Double.NaN),
            new Entry("supply-chain", () -> create(new SupplyChainProvider(), ""), 300_000, Double.NaN),
            new Entry("bin-packing", () -> create(new BinPackingProvider(), ""), 300_000, Double.NaN),
            new Entry("dispatch", () -> create(new DispatchProvider(), ""), 150_000, Double.NaN));

    static final List<Entry> LEFT_OUT = List.of(
            new Entry("frozenlake", () -> create(new FrozenLakeProvider(), ""), 150_000, 0.74),
            new Entry("workshop", Workshop::new, 100_000, -188),
            new Entry("loading", Loading::new, 30_000, 4),
            new Entry("auction", () -> new Auction(20, true), 20_000, 3));

    private Suite() {}

    /** The mean of the middle half. */
    static double interquartileMean(List<Double> scores) {
        return scores.stream()
                .sorted()
                .skip(scores.size() / 4)
                .limit(scores.size() - 2L * (scores.size() / 4))
                .mapToDouble(x -> x)
                .average()
                .orElseThrow();
    }

    private static <S extends Record> Environment<?, ?> create(EnvironmentProvider<S> provider, String yaml) {
        return provider.create(provider.resolve(Settings.of(provider.settings(), yaml)));
    }
}
